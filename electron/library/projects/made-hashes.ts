/** The hashes of what this program has encoded, or taken from its team, since its last report. */
export class MadeHashes extends Set<string> {
  readonly fromTeam = new Set<string>();

  override clear(): void {
    super.clear();
    this.fromTeam.clear();
  }
}
