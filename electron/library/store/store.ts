import { join } from 'node:path';
import { Assets } from './assets.ts';
import { Catalogue } from './catalogue.ts';
import { Chunks } from './chunks.ts';
import { Claims } from './claims.ts';
import { Connection } from './connection.ts';
import { DATABASE_NAME } from './database-file.ts';
import { Games } from './games.ts';
import { Holdings } from './holdings.ts';
import { Sessions } from './sessions.ts';
import { Settings } from './settings.ts';
import { Variants } from './variants.ts';

export interface Store {
  folder: string;
  db: Connection;
  assets: Assets;
  catalogue: Catalogue;
  chunks: Chunks;
  claims: Claims;
  games: Games;
  holdings: Holdings;
  sessions: Sessions;
  settings: Settings;
  variants: Variants;
}

export function openStore(folder: string, onCommit?: () => void): Store {
  const db = new Connection(join(folder, DATABASE_NAME), onCommit);
  return {
    folder,
    db,
    assets: new Assets(db),
    catalogue: new Catalogue(db),
    chunks: new Chunks(db),
    claims: new Claims(db),
    games: new Games(db),
    holdings: new Holdings(db),
    sessions: new Sessions(db),
    settings: new Settings(db),
    variants: new Variants(db),
  };
}
