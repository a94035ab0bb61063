import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { freshFolder } from './measure.ts';

const SHIM = `
  #include <pthread.h>
  #include <sys/syscall.h>
  #include <unistd.h>
  static pthread_mutex_t drive = PTHREAD_MUTEX_INITIALIZER;
  int fsync(int file) {
    pthread_mutex_lock(&drive);
    usleep(5000);
    pthread_mutex_unlock(&drive);
    return syscall(SYS_fsync, file);
  }
  int fdatasync(int file) { return fsync(file); }`;

/** A library to preload, which makes each flush take 5 ms more, one at a time, as on a Mac. It needs Linux and cc. */
export function slowFlushLibrary() {
  const path = join(freshFolder(), 'slow-flush.so');
  const { status } = spawnSync('cc', ['-shared', '-fPIC', '-o', path, '-x', 'c', '-'], { input: SHIM });
  return process.platform === 'linux' && status === 0 ? path : undefined;
}
