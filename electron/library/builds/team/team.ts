// All that the rest of Artkiln uses of a team. It is loaded only when one is set.
import { TeamLink } from '../../executors/team/link.ts';
import { Membership } from './membership.ts';
import type { TeamParts } from './parts.ts';

export { parseAddress, type TeamAddress } from '../../executors/team/address.ts';
export { askTeam } from '../../executors/team/link.ts';
export { TeamWorker } from '../../executors/team/team-worker.ts';

/** One program's link to a team, which its libraries and its worker share. */
export class Team extends TeamLink {
  admit(parts: TeamParts): Membership {
    return new Membership(this, parts);
  }
}
