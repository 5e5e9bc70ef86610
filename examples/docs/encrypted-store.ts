import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import type { ResultStore } from 'mcp-vitrine';

// #region docs
/** `key` has 32 bytes. */
export function encrypted(store: ResultStore, key: Uint8Array): ResultStore {
  return {
    put(handle, result) {
      const iv = randomBytes(12);
      const cipher = createCipheriv('aes-256-gcm', key, iv);
      const body = Buffer.concat([cipher.update(JSON.stringify(result)), cipher.final()]);
      const sealed = Buffer.concat([iv, cipher.getAuthTag(), body]).toString('base64');
      const { format, owner, expiresAt, bytes } = result;
      return store.put(handle, { format, owner, expiresAt, bytes, content: { sealed } });
    },
    async get(handle) {
      const stored = await store.get(handle);
      if (!stored) return undefined;
      const sealed = Buffer.from(stored.content.sealed, 'base64');
      const decipher = createDecipheriv('aes-256-gcm', key, sealed.subarray(0, 12)).setAuthTag(sealed.subarray(12, 28));
      return JSON.parse(Buffer.concat([decipher.update(sealed.subarray(28)), decipher.final()]).toString());
    },
  };
}
// #endregion
