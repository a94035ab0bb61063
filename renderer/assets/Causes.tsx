import { useQuery } from '@tanstack/react-query';
import { RotateCw } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { causes } from '../../shared/errors.ts';
import type { AssetQuery } from '../../shared/model.ts';
import { formatCount } from '../../shared/words.ts';
import { retry } from '../browsing/actions.ts';
import { filter, useList } from '../browsing/list.ts';
import { queryFor } from '../ipc/api.ts';

/** The errors of the list on screen, grouped by cause, each with what to do about it. */
export function Causes({ query }: { query: AssetQuery }): ReactNode {
  const anyCause = { ...query, cause: undefined };
  const { data: groups, isFetching } = useQuery(queryFor('causes', anyCause));
  const place = useList((list) => list.place);
  // A cause with no errors left has no button, so nothing would show that it still narrows the list.
  const isCauseGone = !!place.cause && !isFetching && groups?.every(({ code }) => code !== place.cause);
  useEffect(() => {
    if (isCauseGone) filter({ place: { ...place, cause: undefined } });
  }, [isCauseGone, place]);
  if (!groups?.length) return null;
  return (
    <section className="causes" aria-label="Errors by cause">
      <div className="spread">
        <h3>By cause</h3>
        <button onClick={() => retry(anyCause)}>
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
          <button aria-label={`Retry: ${causes[code].title}`} onClick={() => retry({ ...query, cause: code })}>
            Retry
          </button>
        </div>
      ))}
    </section>
  );
}
