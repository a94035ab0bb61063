import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { causes } from '../../shared/errors.ts';
import { formatCount } from '../../shared/words.ts';
import { useLive } from '../app/api.ts';
import { retry } from './actions.ts';
import { filter, useBrowser } from './browser.ts';

/** Errors grouped by cause, each with what to do about it. */
export function Causes(): ReactNode {
  const groups = useLive('causes');
  const place = useBrowser((browser) => browser.place);
  if (!groups?.length) return null;
  return (
    <section className="causes" aria-label="Errors by cause">
      <div className="spread">
        <h3>By cause</h3>
        <button onClick={() => retry({})}>
          <RotateCw /> Retry all
        </button>
      </div>
      {groups.map(({ code, assets }) => (
        <div key={code} className="row">
          <button
            className="cause"
            aria-pressed={place.cause === code}
            onClick={() => filter({ place: { ...place, cause: place.cause === code ? undefined : code } })}
          >
            <b className="tally">{formatCount(assets)}</b>
            <span>
              <b>{causes[code].title}</b> <small>{causes[code].advice}</small>
            </span>
          </button>
          <button aria-label={`Retry: ${causes[code].title}`} onClick={() => retry({ cause: code })}>
            Retry
          </button>
        </div>
      ))}
    </section>
  );
}
