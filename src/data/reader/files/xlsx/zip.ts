// Finds the parts of a zip by its directory. fflate's readers either cannot pause, or search packed data for a part's end.
import type { Work } from '../../../../base/work.ts';
import { unpackedPieces } from '../unpack.ts';

export interface ZipPart {
  packed: Uint8Array;
  isDeflated: boolean;
  isEncrypted: boolean;
  /** As the directory states them. */
  size: number;
  checksum: number;
}

const [END, END_LENGTH, LONGEST_COMMENT] = [0x06054b50, 22, 65_535];
const [ENTRY, ENTRY_LENGTH] = [0x02014b50, 46];
const MAX_PARTS = 100_000;
/** Stands for a number that is in a field of Zip64, which some writers use even for small files. */
const IN_ZIP64 = 0xffffffff;

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

/** By their names in lower case, since a workbook's are the same in any case. */
export function* zipParts(bytes: Uint8Array): Work<Map<string, ZipPart>> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const short = (at: number): number => view.getUint16(at, true);
  const long = (at: number): number => view.getUint32(at, true);
  const huge = (at: number): number => Number(view.getBigUint64(at, true));
  let end = bytes.length - END_LENGTH;
  for (const least = Math.max(0, end - LONGEST_COMMENT); end < 0 || long(end) !== END; end--) {
    if (end <= least) throw new Error('its zip has no directory');
  }
  const [parts, decoder] = [new Map<string, ZipPart>(), new TextDecoder()];
  let at = long(end + 16) === IN_ZIP64 ? huge(huge(end - 12) + 48) : long(end + 16);
  while (long(at) === ENTRY) {
    const nameEnd = at + ENTRY_LENGTH + short(at + 28);
    const extrasEnd = nameEnd + short(at + 30);
    let extra = nameEnd;
    while (extra < extrasEnd && short(extra) !== 1) extra += 4 + short(extra + 2);
    let moved = 0;
    const number = (field: number): number =>
      long(at + field) === IN_ZIP64 ? huge(extra + 4 + 8 * moved++) : long(at + field);
    const [size, packedSize, header] = [number(24), number(20), number(42)];
    const start = header + 30 + short(header + 26) + short(header + 28);
    const name = decoder.decode(bytes.subarray(at + ENTRY_LENGTH, nameEnd));
    parts.set(name.toLowerCase().replaceAll('\\', '/').replace(/^\//, ''), {
      packed: bytes.subarray(start, start + packedSize),
      isDeflated: short(at + 10) !== 0,
      isEncrypted: (short(at + 8) & 1) !== 0,
      size,
      checksum: long(at + 16),
    });
    if (parts.size > MAX_PARTS) throw new Error('its zip has too many parts');
    at = extrasEnd + short(at + 32);
    yield;
  }
  return parts;
}

export function contentsOf({ packed, isDeflated, size }: ZipPart): Iterable<Uint8Array> {
  return unpackedPieces(packed, isDeflated ? 'deflate' : 'none', size);
}

/** Unpacking is many times quicker than parsing, so a false size or a changed byte is found before the long work. */
export function* verify(part: ZipPart): Work {
  let crc = -1;
  for (const piece of contentsOf(part)) {
    crc = continueCrc(crc, piece);
    yield;
  }
  if (~crc >>> 0 !== part.checksum) throw new Error('a checksum in its zip is wrong');
}

function continueCrc(start: number, bytes: Uint8Array): number {
  let crc = start;
  for (let at = 0; at < bytes.length; at++)
    crc = (CRC_TABLE[(crc ^ (bytes[at] as number)) & 255] as number) ^ (crc >>> 8);
  return crc;
}
