import { Pause, Play } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import type { Animation, Atlas } from '../../shared/atlas/model.ts';
import { baseName, counted, formatCount, formatSize } from '../../shared/words.ts';
import { showSprite } from '../browsing/atlases.ts';
import { IconButton, Segmented } from '../ui/controls.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import { FramePicture, type PlacedFrame } from './FramePicture.tsx';

const ROW_HEIGHT = 76;
/** Numbered files say nothing of their speed. */
const USUAL_FRAME_MS = 100;

function Playing({ frames, isPlaying }: { frames: PlacedFrame[]; isPlaying: boolean }): ReactNode {
  const [step, setStep] = useState(0);
  const shown = frames[step % frames.length]!;
  const delay = isPlaying && frames.length > 1 && (shown.frame.duration || USUAL_FRAME_MS);
  useEffect(() => {
    const timer = delay ? setTimeout(() => setStep(step + 1), delay) : undefined;
    return () => clearTimeout(timer);
  }, [step, delay]);
  return <FramePicture {...shown} />;
}

/** An atlas's animations, playing, or its frames. `onMark` is told the frames of the one that is pointed at. */
export function AtlasContents({ atlas, onMark }: { atlas: Atlas; onMark(frames: string[]): void }): ReactNode {
  const [list, setList] = useState<'animations' | 'frames'>(atlas.animations.length > 0 ? 'animations' : 'frames');
  const [isPlaying, setPlaying] = useState(() => !matchMedia('(prefers-reduced-motion)').matches);
  const placed = useMemo(
    () => new Map(atlas.pages.flatMap((page) => page.frames.map((frame) => [frame.name, { frame, page }]))),
    [atlas],
  );
  const rows = useMemo(() => {
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    const all: Animation[] =
      list === 'animations' ? atlas.animations : [...placed.keys()].map((name) => ({ name, frames: [name] }));
    return all.toSorted((a, b) => compare(a.name, b.name));
  }, [atlas, placed, list]);
  const options = {
    animations: `Animations ${formatCount(atlas.animations.length)}`,
    frames: `Frames ${formatCount(placed.size)}`,
  };
  return (
    <aside className="atlas-contents" aria-label="Contents">
      <div className="spread">
        <Segmented label="List" value={list} options={options} onChange={setList} />
        {list === 'animations' && (
          <IconButton
            icon={isPlaying ? Pause : Play}
            label={isPlaying ? 'Stop the animations' : 'Play the animations'}
            onClick={() => setPlaying(!isPlaying)}
          />
        )}
      </div>
      {rows.length === 0 && (
        <small>Numbered files such as run_1 and run_2, and animated images, become animations.</small>
      )}
      <VirtualList key={list} label={list === 'frames' ? 'Frames' : 'Animations'} items={rows} rowHeight={ROW_HEIGHT}>
        {({ name, frames: names }) => {
          const frames = names.map((each) => placed.get(each)!);
          const { frame, page } = frames[0]!;
          const detail = list === 'animations' ? counted(frames.length, 'frame') : formatSize(frame.whole);
          return (
            <button
              key={name}
              className="nav-item"
              style={{ height: ROW_HEIGHT }}
              title={name}
              onPointerEnter={() => onMark(names)}
              onPointerLeave={() => onMark([])}
              onFocus={() => onMark(names)}
              onBlur={() => onMark([])}
              onClick={() => showSprite(frame.asset)}
            >
              <Playing frames={frames} isPlaying={isPlaying} />
              <span className="grow">
                <b className="ellipsis">{baseName(name)}</b>
                <small className="ellipsis">{name.slice(0, -baseName(name).length - 1)}</small>
                <small className="ellipsis">
                  {detail}
                  {atlas.pages.length > 1 && ` · page ${atlas.pages.indexOf(page) + 1}`}
                </small>
              </span>
            </button>
          );
        }}
      </VirtualList>
    </aside>
  );
}
