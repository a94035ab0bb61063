/** For libraries that take a whole `ArrayBuffer`. Copies only when the bytes are a part of a larger one. */
export function ownBuffer(bytes: Uint8Array): ArrayBuffer {
  const whole = bytes.byteLength === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
  return whole.buffer as ArrayBuffer;
}
