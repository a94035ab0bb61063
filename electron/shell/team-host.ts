import { app } from 'electron';
import type { TeamRequestName } from '../../shared/ipc.ts';
import type { TeamState } from '../../shared/team/model.ts';
import { loadTeams, type Library, type Team, type TeamAddress } from '../library/library.ts';
import type { Host } from './host.ts';
import type { Handlers } from './ipc.ts';
import { Lending } from './lending.ts';
import { log } from './log.ts';
import { readPreferences, savePreferences } from './preferences.ts';
import { forgetTeam, rememberedTeam, rememberTeam } from './team-secret.ts';

/** Holds the team that the app has joined, for whichever library is open. */
export class TeamHost {
  readonly #host: Host;
  #team: Team | undefined;
  #lending: Lending | undefined;
  #isPasswordUnsaved = false;
  #turn: Promise<unknown> = Promise.resolve();

  readonly handlers: Pick<Handlers, TeamRequestName> = {
    teamState: () => this.#state(),
    testTeam: async (address, password) => {
      const { askTeam, parseAddress } = await loadTeams();
      return askTeam(parseAddress(address, password), (connection) => connection.status());
    },
    joinTeam: (address, password) =>
      this.#inTurn(async () => {
        await this.handlers.testTeam(address, password);
        const checked = (await loadTeams()).parseAddress(address, password);
        await this.#join(checked);
        this.#isPasswordUnsaved = !rememberTeam(checked);
      }),
    leaveTeam: () =>
      this.#inTurn(() => {
        forgetTeam();
        return this.close();
      }),
    lendWhenIdle: (isOn) =>
      this.#inTurn(() => {
        savePreferences({ lendsWhenIdle: isOn });
        return this.#setLending(isOn);
      }),
  };

  constructor(host: Host) {
    this.#host = host;
    host.on('switched', () => void this.#library?.setTeam(this.#team));
  }

  get #library(): Library | undefined {
    return this.#host.openLibrary;
  }

  #inTurn(change: () => Promise<void>): Promise<void> {
    const changed = this.#turn.then(change);
    this.#turn = changed.catch(() => {});
    return changed;
  }

  /** Joins the team that is named, for this launch only, or else that of last time, if there was one. */
  async resume(named: string | undefined): Promise<void> {
    if (!named && !readPreferences().team) return;
    try {
      await app.whenReady();
      const saved = named ? { address: named, password: '' } : rememberedTeam();
      if (saved) await this.#join((await loadTeams()).parseAddress(saved.address, saved.password));
    } catch (error) {
      log.warn(error);
      this.#host.tellProblem('The team could not be joined. Join it again under Library › Team.');
    }
  }

  async #join(address: TeamAddress): Promise<void> {
    await this.close();
    const team = (this.#team = new (await loadTeams()).Team(address));
    team.on('problem', (text) => this.#host.tellProblem(`${text} Work goes on here meanwhile.`));
    await this.#library?.setTeam(team);
    log.info(`Joined ${address.label}`);
    await this.#setLending(!!readPreferences().lendsWhenIdle);
  }

  async #setLending(isOn: boolean): Promise<void> {
    const team = this.#team;
    await this.#lending?.stop();
    this.#lending = undefined;
    if (!isOn || !team) return;
    const { TeamWorker } = await loadTeams();
    this.#lending = new Lending(
      () => new TeamWorker(team, { workers: this.#host.workers, log: (text) => log.warn(text) }),
      () => !this.#library?.isBusy,
    );
  }

  async #state(): Promise<TeamState | null> {
    const team = this.#team;
    if (!team) return null;
    const { connection } = team;
    const status = await connection?.status().catch((error: unknown) => team.drop(connection, error));
    return {
      address: team.address.label,
      status: status ?? null,
      problem: team.problem,
      isPasswordUnsaved: this.#isPasswordUnsaved,
      lending: !this.#lending ? 'off' : this.#lending.isWorking ? 'now' : 'when-idle',
      ...(this.#library?.team?.tally ?? { taken: 0, given: 0 }),
    };
  }

  async close(): Promise<void> {
    await this.#setLending(false);
    await this.#library?.setTeam(undefined);
    this.#team?.close();
    this.#team = undefined;
  }
}
