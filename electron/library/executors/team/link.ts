import { EventEmitter } from 'node:events';
import type { TeamAddress } from './address.ts';
import { TeamConnection } from './connection.ts';
import { PATIENCE_MS } from './database.ts';
import { explainTeamFault, refusesWrites, TeamFault } from './faults.ts';

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 10_000;
/** A fault is not told again, and a server that refused a write is not written to, for this long. */
const RESPITE_MS = 5 * 60_000;

interface LinkEvents {
  /** It has connected, or stopped being connected. */
  change: [];
  problem: [text: string];
  /** After a problem that was told. */
  back: [];
}

/** Stays connected to a team for as long as its server allows, and rejoins by itself. */
export class TeamLink extends EventEmitter<LinkEvents> {
  readonly address: TeamAddress;
  connection: TeamConnection | undefined;
  problem: string | null = null;
  #attempt: TeamConnection | undefined;
  #timer: NodeJS.Timeout | undefined;
  #retryMs = FIRST_RETRY_MS;
  #onlineSince = Infinity;
  #writesRefusedAt = -Infinity;
  #told = { at: -Infinity, isOpen: false };

  constructor(address: TeamAddress) {
    super();
    this.address = address;
    void this.#connect();
  }

  /** Until the first attempt has ended, one way or the other. */
  get isJoining(): boolean {
    return !!this.#attempt && !this.connection && !this.problem;
  }

  /** One that came too soon after the last to be told. */
  get untoldProblem(): string | null {
    return this.#told.isOpen ? null : this.problem;
  }

  async #connect(): Promise<void> {
    const attempt: TeamConnection = new TeamConnection(this.address, (error) => this.drop(attempt, error));
    this.#attempt = attempt;
    const onlyToRead = performance.now() - this.#writesRefusedAt < RESPITE_MS;
    this.#after(PATIENCE_MS, () => this.drop(attempt, new TeamFault('timeout')));
    // Creating the tables may take longer, and each statement still has its own limit.
    const onSetUp = (): void => void (attempt === this.#attempt && clearTimeout(this.#timer));
    await attempt.open({ onlyToRead, onSetUp }).catch((error: unknown) => this.drop(attempt, error));
    if (attempt !== this.#attempt) return;
    this.connection = attempt;
    this.#onlineSince = performance.now();
    if (onlyToRead) this.#after(RESPITE_MS, () => this.#reconnectIn(0));
    else this.#recovered();
    this.emit('change');
  }

  #recovered(): void {
    clearTimeout(this.#timer);
    this.problem = null;
    if (this.#told.isOpen) this.emit('back');
    this.#told.isOpen = false;
  }

  #after(ms: number, action: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }

  #reconnectIn(ms: number): void {
    this.close();
    this.#after(ms, () => void this.#connect());
    this.emit('change');
  }

  /** Gives up a connection that has failed. Its later faults are ignored. */
  drop(connection: TeamConnection, error: unknown): void {
    if (connection !== this.#attempt) return;
    const now = performance.now();
    if (connection.canWrite && refusesWrites(error)) this.#writesRefusedAt = now;
    this.problem = explainTeamFault(error, this.address);
    if (!this.#told.isOpen && now - this.#told.at > RESPITE_MS) {
      this.#told = { at: now, isOpen: true };
      this.emit('problem', this.problem);
    }
    // One that lets us in and then fails again is tried ever more rarely too.
    if (now - this.#onlineSince > 6 * LONGEST_RETRY_MS) this.#retryMs = FIRST_RETRY_MS;
    this.#onlineSince = Infinity;
    this.#reconnectIn(this.#retryMs);
    this.#retryMs = Math.min(LONGEST_RETRY_MS, 2 * this.#retryMs);
  }

  close(): void {
    clearTimeout(this.#timer);
    const attempt = this.#attempt;
    this.#attempt = this.connection = undefined;
    attempt?.close();
  }
}

/** For one question, where there is nothing to fall back on. Rejects with a plain sentence. */
export async function askTeam<Answer>(
  address: TeamAddress,
  ask: (connection: TeamConnection) => Promise<Answer>,
): Promise<Answer> {
  const connection = new TeamConnection(address, () => {});
  try {
    await connection.open();
    return await ask(connection);
  } catch (error) {
    throw new TeamFault(explainTeamFault(error, address));
  } finally {
    connection.close();
  }
}
