import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { inDatabase } from '../../support/faults/audit.ts';
import { root } from '../../support/paths.ts';
import { artkiln, duration, freshFolder, race, report, timed } from '../measure.ts';

// Each has an original of its own, three variants, a thumbnail, a revision and an attempt. Their bytes are never read.
const grow = (count) => `
  CREATE TEMP TABLE new AS WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${count})
    SELECT 1000 + n AS id, lower(hex(randomblob(32))) AS sha256, 'art/set_' || (n / 200) AS folder,
      'art/set_' || (n / 200) || '/tile_' || n || '.png' AS name FROM numbers;
  INSERT INTO originals SELECT sha256, 1000 FROM new;
  INSERT INTO variants SELECT 4 * new.id + key, sha256, key, iif(key, 'variant', 'thumbnail'), 'webp', value, value, 8, 0, 0,
    lower(hex(randomblob(32))), 100 FROM new, json_each('[384, 2048, 1200, 800]');
  INSERT INTO assets (id, source_path, source_signature, source_sha256, name, folder, sort_name, search_name, export_name,
      export_key, sha256, bytes, updated_at, role, facts, thumbnail, status, pending_since, due_at)
    SELECT id, '/game/' || name, '', sha256, name, folder, name, name, name, name, sha256, 1000, id, 'color',
      (SELECT max(facts) FROM assets), 4 * id, 'done', 0, 0 FROM new;
  INSERT INTO revisions (asset, sha256, source_path, imported_at) SELECT id, sha256, '/game/' || name, id FROM new;
  INSERT INTO asset_variants SELECT id / 4, id FROM variants WHERE id > 4000;
  INSERT INTO attempts SELECT id, 1, id, 'done', NULL FROM new;`;

export async function migration({ runs }) {
  for (const count of [500, 50_000]) {
    const released = freshFolder();
    cpSync(join(root, 'test/fixtures/format-1/fs/library'), released, { recursive: true });
    inDatabase(released, (db) => db.exec(`BEGIN; ${grow(count)} COMMIT`), { readonly: false });
    const { first } = await race(runs, {
      first() {
        const library = freshFolder();
        cpSync(released, library, { recursive: true });
        return timed(() => artkiln(library, 'status'));
      },
    });
    report(`the first status on ${count} assets of format 1`, duration(first));
  }
}
