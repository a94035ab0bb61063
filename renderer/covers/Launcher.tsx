import './launcher.css';
import { Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { slotByKey } from '../../shared/covers/slots.ts';
import { Segmented, Select } from '../ui/controls.tsx';
import { Cover } from './Cover.tsx';
import { editFraming, useEditor } from './editor.ts';
import { Neighbour, neighbourTitle } from './Neighbour.tsx';
import type { Scene } from './use-scene.ts';

const logoPlaces = {
  'bottom-left': 'Logo bottom left',
  top: 'Logo top centre',
  centre: 'Logo centre',
  bottom: 'Logo bottom centre',
};

/** A row of invented games, with the user's at `place`. */
function AmongOthers({
  scene,
  slotKey,
  count,
  place,
}: {
  scene: Scene;
  slotKey: string;
  count: number;
  place: number;
}): ReactNode {
  const slot = slotByKey(slotKey);
  const [{ width, height }] = slot.sizes;
  return Array.from({ length: count }, (_, index) => (
    <div key={index} className="listing">
      {index === place ? (
        <Cover scene={scene} slot={slot} />
      ) : (
        <Neighbour index={index + count} shape={width / height} />
      )}
      <span className="ellipsis">{index === place ? scene.game.title : neighbourTitle(index + count)}</span>
    </div>
  ));
}

/** A launcher of our own drawing. Its pictures are Steam's slots, the fullest set. */
export function Launcher({ scene }: { scene: Scene }): ReactNode {
  const [theme, setTheme] = useState<'dark' | 'light'>('dark');
  const [density, setDensity] = useState<'single' | 'double'>('single');
  const logoPlace = scene.game.framing.heroLogo ?? 'bottom-left';
  const guides = useEditor((editor) => editor.showsGuides);
  const { logo } = scene.layoutOf(slotByKey('steam/library-logo'));
  return (
    <>
      <div className="row launcher-options">
        <Segmented
          label="Launcher theme"
          value={theme}
          options={{ dark: 'Dark', light: 'Light' }}
          onChange={setTheme}
        />
        <Segmented label="Scale" value={density} options={{ single: '1×', double: '2×' }} onChange={setDensity} />
        <Select
          label="Logo on the hero"
          value={logoPlace}
          options={logoPlaces}
          onChange={(heroLogo) => editFraming(scene.game.id, () => ({ heroLogo }))}
        />
      </div>
      <div className="launcher" style={{ colorScheme: theme, zoom: density === 'double' ? 2 : 1 }}>
        <section aria-label="Game page">
          <Cover scene={scene} slot={slotByKey('steam/library-hero')} guides={guides}>
            <span className="hero-logo" data-place={logoPlace}>
              {logo ? <img src={scene.urlOf(logo.art)} alt="" /> : <b>{scene.game.title}</b>}
            </span>
          </Cover>
          <div className="play-bar">
            <span className="play">
              <Play /> Play
            </span>
            <b className="ellipsis">{scene.game.title}</b>
            <small>Last played today</small>
          </div>
        </section>
        <section>
          <h2>Your library</h2>
          <div className="shelf">
            <AmongOthers scene={scene} slotKey="steam/library-capsule" count={6} place={2} />
          </div>
        </section>
        <section>
          <h2>New in the store</h2>
          <div className="shelf">
            <AmongOthers scene={scene} slotKey="steam/header-capsule" count={3} place={1} />
          </div>
        </section>
        <section>
          <h2>Search results, at the true 120×45</h2>
          <div className="results">
            <AmongOthers scene={scene} slotKey="steam/small-capsule" count={4} place={0} />
          </div>
        </section>
      </div>
    </>
  );
}
