import { Socket } from 'node:net';
import pg from 'pg';
import type { Db } from 'pg-boss';
import { messageOf } from '../../../../shared/errors.ts';
import { codeOf } from '../../disk/faults.ts';
import type { TeamAddress } from './address.ts';
import { TeamFault } from './faults.ts';

/** No statement moves more than a chunk of bytes, so one that takes longer means a server not worth waiting for. */
export const PATIENCE_MS = 5000;
export const CONNECTIONS = 3;

// All that the database holds can be made again, so no commit waits for its disk.
const SESSION_SETTINGS = `-c synchronous_commit=off -c statement_timeout=${PATIENCE_MS} -c idle_in_transaction_session_timeout=${PATIENCE_MS}`;

function asTeamFault(error: unknown): never {
  throw new TeamFault(messageOf(error), codeOf(error));
}

const sqlOn = (client: pg.Pool | pg.PoolClient): Db => ({
  executeSql: (text, values) => client.query(text, values).catch(asTeamFault),
});

/** The connections to a team's server, which pg-boss shares. Closing never waits for the server. */
export class TeamDatabase implements Db {
  readonly executeSql: Db['executeSql'];
  readonly onFault: (error: unknown) => void;
  readonly #config: pg.ClientConfig;
  readonly #pool: pg.Pool;
  readonly #sockets = new Set<Socket>();

  constructor({ config }: TeamAddress, onFault: (error: unknown) => void) {
    this.onFault = onFault;
    this.#config = {
      ...config,
      application_name: 'artkiln',
      options: SESSION_SETTINGS,
      connectionTimeoutMillis: PATIENCE_MS,
      query_timeout: PATIENCE_MS,
      stream: () => {
        const socket: Socket = new Socket().once('close', () => this.#sockets.delete(socket));
        this.#sockets.add(socket);
        return socket;
      },
    };
    this.#pool = new pg.Pool({ ...this.#config, max: CONNECTIONS })
      .on('error', onFault)
      .on('connect', (client) => client.on('error', onFault));
    this.executeSql = sqlOn(this.#pool).executeSql;
  }

  async rows<Row>(text: string, ...values: unknown[]): Promise<Row[]> {
    return (await this.executeSql(text, values)).rows as Row[];
  }

  async transaction<Result>(work: (db: Db) => Promise<Result>): Promise<Result> {
    const client = await this.#pool.connect().catch(asTeamFault);
    const db = sqlOn(client);
    try {
      await db.executeSql('BEGIN');
      const result = await work(db);
      await db.executeSql('COMMIT');
      client.release();
      return result;
    } catch (error) {
      client.release(true);
      throw error;
    }
  }

  async listen(channel: string, onNotification: (payload: string) => void): Promise<{ close(): Promise<void> }> {
    const client = new pg.Client(this.#config)
      .on('error', this.onFault)
      .on('notification', ({ payload }) => onNotification(payload ?? ''));
    await client.connect();
    await client.query(`LISTEN ${pg.escapeIdentifier(channel)}`);
    return { close: async () => void client.end().catch(() => {}) };
  }

  close(): void {
    this.#pool.end().catch(() => {});
    for (const socket of this.#sockets) socket.destroySoon();
    // A server that has stopped reading would never let that finish.
    setTimeout(() => this.#sockets.forEach((socket) => socket.destroy()), 100).unref();
  }
}
