import { statfsSync } from 'node:fs';

/** Linux's numbers for NFS, SMB, CIFS, SMB2, the two AFS clients, Ceph and NCP. */
const NETWORK_FILE_SYSTEMS = [0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x5346414f, 0x6b414653, 0x00c36400, 0x564c];

/** Give it a real path: on Windows, that of a mapped drive is the share's. macOS gives no way to tell. */
export function isOnNetworkDrive(folder: string): boolean {
  if (process.platform === 'win32') return /^\\\\(?![?.]\\(?!UNC\\))/i.test(folder);
  return process.platform === 'linux' && NETWORK_FILE_SYSTEMS.includes(statfsSync(folder).type >>> 0);
}
