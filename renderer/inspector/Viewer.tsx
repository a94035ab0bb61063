import { Grid2x2, Maximize2, Minimize2, PaintBucket, SquareSplitHorizontal } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode, type WheelEvent } from 'react';
import { mediaUrl, type Comparison } from '../../shared/media.ts';
import { channels, type AssetDetail, type Channel, type Size, type Variant } from '../../shared/model.ts';
import { levelSizes } from '../../shared/plan/gpu-bytes.ts';
import { formatSize } from '../../shared/words.ts';
import { setExpanded, useSelection } from '../browsing/selection.ts';
import { IconButton, Slider } from '../ui/controls.tsx';
import { arrowSteps, followDrag } from '../ui/gestures.ts';
import { backdrops, useLooks } from '../ui/looks.ts';
import { useElementSize } from '../ui/use-element-size.ts';
import { useKeys } from '../ui/use-keys.ts';
import { CompareBar, type CompareMode } from './CompareBar.tsx';
import { Layer } from './Layer.tsx';
import { TextureBar } from './TextureBar.tsx';
import { useCamera } from './use-camera.ts';

const PAN_STEP = 48;
const ZOOM_STEP = Math.SQRT2;
const channelNames: Record<Channel, string> = { r: 'Red', g: 'Green', b: 'Blue', a: 'Alpha' };

export function Viewer({
  asset,
  size,
  variant,
}: {
  asset: AssetDetail;
  /** Of the original that what is shown was made from. */
  size: Size;
  variant: Variant | null;
}): ReactNode {
  const stage = useRef<HTMLDivElement>(null);
  const stageSize = useElementSize(stage);
  const backdrop = useLooks((looks) => looks.backdrop);
  const isExpanded = useSelection((selection) => selection.isExpanded);
  const [channel, setChannel] = useState<Channel>();
  const [isTiled, setTiled] = useState(false);
  const [compareMode, setCompareMode] = useState<CompareMode | null>(null);
  const [wipe, setWipe] = useState(50);
  const [chosenLevel, setLevel] = useState(0);
  const copies = isTiled ? 2 : 1;
  const whole = { width: size.width * copies, height: size.height * copies };
  const { camera, isFitted, fit, moveTo, zoomTo } = useCamera(`${asset.id} ${formatSize(whole)}`, whole, stageSize);
  useEffect(() => {
    if (isExpanded) stage.current?.focus();
  }, [isExpanded]);

  const role = asset.roleOverride ?? asset.role ?? 'color';
  // An out-of-date variant was not made from this original.
  const isDone = asset.status === 'done';
  const compared = compareMode && isDone ? (variant ?? asset.variants[0]) : undefined;
  const inView = compared ?? variant;
  const level = Math.min(chosenLevel, (inView?.levels ?? 1) - 1);
  const sizeOf = ({ width, height, layers = 1 }: Variant): Size =>
    levelSizes({ width, height: height / layers }, level + 1)[level]!;
  const comparison = compared && { original: asset.sha256, variant: compared.sha256, role, level };
  const isWiping = !!compared && compareMode === 'wipe';
  const magnificationOf = (shown?: Variant | null): number =>
    (camera.scale * devicePixelRatio * size.width) / (shown ? sizeOf(shown) : size).width;
  const toActualSize = (): void => zoomTo(camera.scale / magnificationOf(variant));
  const toggleChannel = (next: Channel): void => setChannel(next === channel ? undefined : next);

  function layer(
    shown: Variant | null,
    { clip, difference }: { clip?: string; difference?: Comparison } = {},
  ): ReactNode {
    const [width, height] = [whole.width * camera.scale, whole.height * camera.scale];
    const box = {
      width,
      height,
      left: Math.round((stageSize.width - width) / 2 + camera.x),
      top: Math.round((stageSize.height - height) / 2 + camera.y),
    };
    const url = difference
      ? mediaUrl({ kind: 'difference', ...difference })
      : mediaUrl(
          shown
            ? { kind: 'variant', sha256: shown.sha256, channel, role, level }
            : { kind: 'original', sha256: asset.sha256, role, channel },
        );
    const thumbnail = (isDone || shown) && !channel && !difference && !(shown && level) && asset.thumbnail;
    return (
      <Layer
        url={url}
        alt={shown ? `${difference ? 'Difference' : 'Variant'}, ${formatSize(sizeOf(shown))}` : 'Original'}
        placeholder={thumbnail ? mediaUrl({ kind: 'variant', ...thumbnail }) : undefined}
        {...{ box, copies, clip, magnification: magnificationOf(shown) }}
      />
    );
  }

  function onWheel({ clientX, clientY, deltaY, ctrlKey, currentTarget }: WheelEvent): void {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    // A trackpad pinch arrives as small steps with Ctrl.
    zoomTo(camera.scale * 2 ** (-deltaY / (ctrlKey ? 70 : 300)), {
      x: clientX - left - width / 2,
      y: clientY - top - height / 2,
    });
  }

  useKeys(document, ({ key, target }) => {
    const arrow = arrowSteps[key];
    const isOnStage = target === stage.current;
    if (arrow && !isFitted && (isOnStage || isExpanded))
      moveTo({ x: camera.x - arrow.x * PAN_STEP, y: camera.y - arrow.y * PAN_STEP });
    else if (key === '+' || key === '=') zoomTo(camera.scale * ZOOM_STEP);
    else if (key === '-') zoomTo(camera.scale / ZOOM_STEP);
    else if (key === '0') fit();
    else if (key === '1') toActualSize();
    else if (key === 't') setTiled(!isTiled);
    else if (key in channelNames) toggleChannel(key as Channel);
    else if (isOnStage && (key === 'Enter' || key === ' ')) void setExpanded(!isExpanded);
    else return false;
    return true;
  });

  return (
    <div className="viewer">
      <div
        ref={stage}
        className="stage"
        data-backdrop={backdrop}
        role="group"
        aria-label="Preview"
        tabIndex={0}
        onWheel={onWheel}
        onDoubleClick={isFitted ? toActualSize : fit}
        onPointerDown={(event) => followDrag(event, ({ x, y }) => moveTo({ x: camera.x + x, y: camera.y + y }))}
      >
        {isWiping ? layer(null, { clip: `inset(0 ${100 - wipe}% 0 0)` }) : layer(inView, { difference: comparison })}
        {isWiping && (
          <>
            {layer(compared, { clip: `inset(0 0 0 ${wipe}%)` })}
            <div className="wipe-line" style={{ left: `${wipe}%` }}>
              <span>Original</span>
              <span>{formatSize(sizeOf(compared))}</span>
            </div>
          </>
        )}
      </div>
      {isWiping && <Slider className="wipe" label="Wipe position" value={wipe} step={0.5} onChange={setWipe} />}
      {comparison && (
        <CompareBar
          comparison={comparison}
          label={`${sizeOf(compared).width} px`}
          mode={compareMode!}
          onMode={setCompareMode}
        />
      )}
      {inView?.codec && <TextureBar texture={inView} level={level} size={sizeOf(inView)} onLevel={setLevel} />}
      <div className="viewer-tools">
        {channels.map((each) => (
          <button
            key={each}
            className="icon-button"
            aria-pressed={channel === each}
            title={`${channelNames[each]} alone`}
            onClick={() => toggleChannel(each)}
          >
            {each.toUpperCase()}
          </button>
        ))}
        <span className="grow" />
        <button
          className="icon-button zoom"
          data-repeats
          title={isFitted ? 'Show actual pixels' : 'Fit'}
          onClick={isFitted ? toActualSize : fit}
        >
          {Math.round(magnificationOf(variant) * 100)}%
        </button>
        <IconButton
          icon={PaintBucket}
          label={`Background: ${backdrop}`}
          data-repeats
          onClick={() =>
            useLooks.setState({ backdrop: backdrops[(backdrops.indexOf(backdrop) + 1) % backdrops.length] })
          }
        />
        <IconButton icon={Grid2x2} label="Tile 2×2" aria-pressed={isTiled} onClick={() => setTiled(!isTiled)} />
        <IconButton
          icon={SquareSplitHorizontal}
          label="Compare with the original"
          aria-pressed={!!compared}
          disabled={!isDone}
          onClick={() => setCompareMode(compareMode ? null : 'wipe')}
        />
        <IconButton
          icon={isExpanded ? Minimize2 : Maximize2}
          label={isExpanded ? 'Back to the grid' : 'Large preview'}
          onClick={() => setExpanded(!isExpanded)}
        />
      </div>
    </div>
  );
}
