import { Table } from './connection.ts';

export interface BuiltImage {
  name: string;
  asset: number;
  original: string;
  bytes: number;
  /** This and `analysis` are JSON. */
  settings: string;
  /** This and `made` are null unless the output is up to date. */
  analysis: string | null;
  made: string | null;
}

/** What the builds have learnt of the images of a project's target. */
export class BuiltImages extends Table {
  inTarget(root: number, target: string): BuiltImage[] {
    return this.db.all(
      `SELECT name, a.id AS asset, a.sha256 AS original, a.bytes, o.settings, t.sha256 AS made,
         (SELECT result FROM wants w CROSS JOIN builds b ON b.id = w.build WHERE w.asset = a.id AND b.kind = 'analysis'
            AND b.spec ->> 'role' IS o.settings ->> 'role' AND b.spec ->> 'measures') AS analysis
       FROM assets a CROSS JOIN outputs o ON o.asset = a.id
         LEFT JOIN artifacts t ON t.build = o.build AND planned AND o.status = 'done'
       WHERE root = ? AND target = ?`,
      root,
      target,
    );
  }

  /** In JSON. `role` is the one that the settings ask for, if any. */
  analysisOf(asset: number, original: string, role: string | null): string | undefined {
    return this.db.value(
      `SELECT result FROM assets a CROSS JOIN wants w ON w.asset = a.id CROSS JOIN builds b ON b.id = w.build
       WHERE a.id = ? AND a.sha256 = ? AND kind = 'analysis' AND spec ->> 'role' IS ? AND spec ->> 'measures'`,
      asset,
      original,
      role,
    );
  }
}
