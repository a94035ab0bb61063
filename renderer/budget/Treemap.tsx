import { useMemo, useRef, type ReactNode } from 'react';
import type { ListedFile } from '../../shared/report/model.ts';
import { formatCost, groupLabels } from '../../shared/report/words.ts';
import { useElementSize } from '../ui/use-element-size.ts';
import { openerOf, setScope, useScope } from './scope.ts';
import { HEADING, layOut, type Tile } from './tiles.ts';

/** Smaller tiles are too small for words, or to be aimed at. The list has their files. */
const LEAST_BUTTON = { width: 32, height: 24 };

function actionOf({ opens }: Tile): (() => unknown) | undefined {
  if (!opens || !('file' in opens)) return opens && (() => setScope(opens));
  return openerOf(opens.file);
}

export function Treemap({ files }: { files: ListedFile[] }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const size = useElementSize(element);
  const { folder, measure, grouping } = useScope();
  const nodes = useMemo(
    () => (size.width * size.height > 0 ? layOut(files, { folder, measure, grouping }, size) : []),
    [files, folder, measure, grouping, size],
  );
  return (
    <div ref={element} className="treemap" role="group" aria-label="Treemap">
      {nodes.map(({ data: tile, x0, x1, y0, y1 }) => {
        const [width, height] = [x1 - x0, tile.children ? Math.min(HEADING, y1 - y0) : y1 - y0];
        const isRoomy = width >= LEAST_BUTTON.width && (height >= LEAST_BUTTON.height || !!tile.children);
        const [cost, onClick] = [formatCost(tile.cost, measure), actionOf(tile)];
        const Box = onClick && isRoomy ? 'button' : 'div';
        return (
          <Box
            key={tile.key}
            className={tile.children ? 'plot heading' : 'plot'}
            data-role={tile.children ? undefined : tile.role}
            title={[tile.label, tile.role && groupLabels[tile.role], cost].filter(Boolean).join(' · ')}
            style={{ left: x0, top: y0, width, height }}
            onClick={onClick}
          >
            {isRoomy && <span className="ellipsis">{tile.label}</span>}{' '}
            {isRoomy && (tile.children ? width > 120 : width > 64 && height > 42) && (
              <span className="ellipsis cost">{cost}</span>
            )}
          </Box>
        );
      })}
      {nodes.length === 0 && <small>Nothing here takes any room.</small>}
    </div>
  );
}
