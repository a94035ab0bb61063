import { ArrowDown, ArrowUp } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { codecLabel, type Codec } from '../../shared/codecs.ts';
import type { Size } from '../../shared/model.ts';
import type { ListedFile } from '../../shared/report/model.ts';
import { formatDownload, formatMemory, groupLabels } from '../../shared/report/words.ts';
import { formatLabel, formatSize } from '../../shared/words.ts';
import { CutInMiddle } from '../ui/CutInMiddle.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import { openerOf, useScope } from './scope.ts';

const formatOf = ({ format, codec }: ListedFile): string =>
  codec && codec !== 'none' ? codecLabel(codec as Codec) : format === 'copy' ? 'Copy' : formatLabel(format);

/** Words sort upward first, and numbers downward. */
const columns = {
  file: { label: 'File', keyOf: ({ file }: ListedFile) => file.toLowerCase() },
  role: { label: 'Role', keyOf: ({ role }: ListedFile) => groupLabels[role] },
  format: { label: 'Format', keyOf: formatOf },
  size: { label: 'Size', keyOf: ({ width = 0, height = 0 }: ListedFile) => width * height },
  gpuBytes: { label: 'GPU', keyOf: ({ gpuBytes }: ListedFile) => gpuBytes },
  bytes: { label: 'Download', keyOf: ({ bytes }: ListedFile) => bytes },
};
type Column = keyof typeof columns;
const numeric: Column[] = ['size', 'gpuBytes', 'bytes'];

function Row({ file }: { file: ListedFile }): ReactNode {
  const { role, width, gpuBytes, bytes } = file;
  const open = openerOf(file);
  return (
    <button className="file-row" title={file.file} aria-disabled={!open} onClick={open}>
      <CutInMiddle text={file.file} tail={14} />
      <small data-column="role" className="row">
        <i className="swatch" data-role={role} /> {groupLabels[role]}
      </small>
      <small>{formatOf(file)}</small>
      <small className="number">{width && formatSize(file as Size)}</small>
      <span className="number">{gpuBytes > 0 && formatMemory(gpuBytes)}</span>
      <span className="number">{formatDownload(bytes)}</span>
    </button>
  );
}

export function FileList({ files }: { files: ListedFile[] }): ReactNode {
  const { measure, folder, role } = useScope();
  const [chosen, setOrder] = useState<{ by: Column; isDown: boolean }>();
  const { by, isDown } = chosen ?? { by: measure, isDown: true };
  const sorted = useMemo(
    () =>
      files
        .map((file) => ({ file, key: columns[by].keyOf(file) }))
        .sort((a, b) => (a.key === b.key ? 0 : a.key < b.key === isDown ? 1 : -1)),
    [files, by, isDown],
  );
  return (
    <div className="file-list">
      <div className="file-row headings" role="group" aria-label="Sort by">
        {(Object.keys(columns) as Column[]).map((column) => (
          <button
            key={column}
            data-column={column}
            data-repeats
            className={numeric.includes(column) ? 'number' : undefined}
            aria-pressed={column === by}
            onClick={() => setOrder({ by: column, isDown: column === by ? !isDown : numeric.includes(column) })}
          >
            {columns[column].label}
            {column === by && (isDown ? <ArrowDown /> : <ArrowUp />)}
          </button>
        ))}
      </div>
      <VirtualList key={[folder, role, by, isDown].join()} label="Files" items={sorted} rowHeight={28}>
        {({ file }) => <Row file={file} />}
      </VirtualList>
    </div>
  );
}
