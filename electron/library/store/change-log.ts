import type { Changes } from '../../../shared/model.ts';
import type { Connection } from './connection.ts';

const ROW_EVENTS = ['INSERT', 'UPDATE', 'DELETE'];
const PLACE_IN_LISTS = 'name, folder, sort_name, updated_at, bytes, trashed, missing';

/** Each event, with the asset that it changes, or else its kind. */
const FOLLOWED = [
  ['INSERT ON assets', 'new.id'],
  ['UPDATE ON assets', 'new.id'],
  ['DELETE ON assets', 'old.id'],
  ['INSERT ON attempts', 'new.asset'],
  ['UPDATE ON attempts', 'new.asset'],
  ['DELETE ON revisions', 'old.asset'],
  ['UPDATE OF path ON roots', `'everything'`],
  ...['INSERT', 'DELETE', `UPDATE OF ${PLACE_IN_LISTS}`].map((event) => [`${event} ON assets`, `'lists'`]),
  ...['settings', 'games', 'watched_folders'].flatMap((table) =>
    ROW_EVENTS.map((event) => [`${event} ON ${table}`, `'settings'`]),
  ),
];

/** What has been written since it was last asked. The triggers are this connection's own, so commands pay nothing. */
export class ChangeLog {
  readonly #db: Connection;
  #noted = new Set<number | string>();
  #outsideVersion: number | undefined;

  constructor(db: Connection) {
    this.#db = db;
    db.onEachOpen((database) => {
      this.#noted.add('everything');
      database.function('note_change', (what) => void this.#noted.add(what as number | string));
      for (const [index, [event, what]] of FOLLOWED.entries())
        database.exec(`CREATE TEMP TRIGGER change_${index} AFTER ${event} BEGIN SELECT note_change(${what}); END`);
    });
  }

  /** Null where anything may have changed, as after another program's commit. */
  take(): Changes | null {
    const [noted, lastVersion] = [this.#noted, this.#outsideVersion];
    this.#noted = new Set();
    try {
      this.#outsideVersion = this.#db.outsideVersion();
    } catch {
      // The drive is away.
      return null;
    }
    if (noted.has('everything') || this.#outsideVersion !== lastVersion) return null;
    const assets = [...noted].filter((what) => typeof what === 'number');
    return { assets, lists: noted.has('lists'), settings: noted.has('settings') };
  }
}
