export interface TeamWorkerStatus {
  name: string;
  slots: number;
  busy: number;
  /** It has this program's encoders, and so can take its jobs. */
  isCompatible: boolean;
}

export interface TeamStatus {
  /** Without its password. */
  address: string;
  canWrite: boolean;
  queue: { waiting: number; running: number };
  workers: TeamWorkerStatus[];
  /** `hits` counts how often the results that it now holds were taken. */
  cache: { results: number; bytes: number; capBytes: number; hits: number };
}

/** What the window shows of the team that it has joined. */
export interface TeamState {
  address: string;
  /** Null while the server is out of reach. */
  status: TeamStatus | null;
  problem: string | null;
  /** The system has nowhere safe to keep it, so the team is left when the app quits. */
  isPasswordUnsaved: boolean;
  lending: 'off' | 'when-idle' | 'now';
  /** Builds of the open library, since it was opened. */
  taken: number;
  given: number;
}
