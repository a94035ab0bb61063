import './atlas.css';
import { Package } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Atlas, Page } from '../../shared/atlas/model.ts';
import { sum } from '../../shared/numbers.ts';
import { counted, formatSize } from '../../shared/words.ts';
import { showAtlas, type AtlasChoice } from '../browsing/atlases.ts';
import { useLive } from '../ipc/api.ts';
import { Check, EmptyState, Segmented, Select } from '../ui/controls.tsx';
import { AtlasContents } from './AtlasContents.tsx';
import { PageStage } from './PageStage.tsx';

const zooms = { fit: 'Fit', x1: '1×', x2: '2×', x4: '4×' };

function fullnessOf(pages: Page[]): string {
  const area = sum(pages.map(({ width, height }) => width * height));
  const covered = sum(pages.map(({ width, height, fullness }) => width * height * fullness));
  return `${Math.round((100 * covered) / area)}% full`;
}

function Packed({ atlas, target }: { atlas: Atlas; target: string }): ReactNode {
  const { name, pages } = atlas;
  const targets = (useLive('atlases') ?? []).filter((each) => each.name === name).map((each) => each.target);
  const [chosen, setChosen] = useState(0);
  const [zoom, setZoom] = useState<keyof typeof zooms>('fit');
  const [hasOutlines, setOutlines] = useState(true);
  const [showsNormals, setShowsNormals] = useState(false);
  const [marked, setMarked] = useState<string[]>([]);
  const index = Math.min(chosen, pages.length - 1);
  const page = pages[index]!;
  const pageLabels = pages.map(
    (each, at) => [at, `Page ${at + 1}: ${formatSize(each)}, ${fullnessOf([each])}`] as const,
  );
  return (
    <>
      <main className="browser">
        <div className="toolbar atlas-toolbar">
          <div className="row">
            <h2 className="ellipsis">{name}</h2>
            <small className="grow">
              {counted(pages.length, 'page')}, {fullnessOf(pages)}
            </small>
            {targets.length > 1 && (
              <Select
                label="Target"
                value={target}
                options={Object.fromEntries(targets.map((each) => [each, each]))}
                onChange={(other) => showAtlas({ target: other, name })}
              />
            )}
          </div>
          <div className="row">
            {pages.length === 1 ? (
              <small>{formatSize(page)}</small>
            ) : (
              <Select
                label="Page shown"
                value={String(index)}
                options={Object.fromEntries(pageLabels)}
                onChange={(value) => setChosen(Number(value))}
              />
            )}
            <span className="grow" />
            {page.normals && (
              <Check checked={showsNormals} onChange={setShowsNormals}>
                Normal maps
              </Check>
            )}
            <Check checked={hasOutlines} onChange={setOutlines}>
              Outlines
            </Check>
            <Segmented label="Zoom" value={zoom} options={zooms} onChange={setZoom} />
          </div>
        </div>
        <PageStage
          page={page}
          picture={(showsNormals && page.normals) || page}
          zoom={zoom === 'fit' ? undefined : Number(zoom.slice(1))}
          hasOutlines={hasOutlines}
          marked={marked}
        />
      </main>
      <AtlasContents atlas={atlas} onMark={setMarked} />
    </>
  );
}

export function AtlasView({ target, name }: AtlasChoice): ReactNode {
  const atlas = useLive('atlas', target, name);
  if (atlas) return <Packed atlas={atlas} target={target} />;
  return (
    <main className="browser">
      {atlas === null && (
        <EmptyState icon={Package} title={`“${name}” has no pages now`}>
          <p>They show here once its sprites are packed.</p>
        </EmptyState>
      )}
    </main>
  );
}
