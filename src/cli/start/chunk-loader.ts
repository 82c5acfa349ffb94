import { accessSync, constants, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

/** Bytecode suits only the V8 that made it. */
const CACHE_SUFFIX = `.${process.version}-${process.arch}.cache`;
const CHECKSUM_BYTES = 4;

interface Chunk {
  module: { exports: unknown };
  path: string;
  script: Script;
  sourceChecksum: number;
}

/**
 * Runs the built command's CommonJS chunks from V8's code cache, since compiling them takes longer than a call.
 * A cache holds only code. It lies beside its chunk, so only those who can change the command can change it.
 */
export class ChunkLoader {
  readonly #chunks = new Map<string, Chunk>();
  /** Whether some chunk had no cache that fits. */
  hasCompiled = false;

  constructor(
    readonly folder: string,
    readonly loadOther: (name: string) => unknown,
  ) {}

  /** The chunks' `require`. */
  readonly load = (name: string): unknown => {
    if (!name.startsWith('./')) return this.loadOther(name);
    return (this.#chunks.get(name) ?? this.#run(name)).module.exports;
  };

  /**
   * A cache has only the functions that have been called. A run that needed a new chunk has probably called more of
   * the others too, so all are written again.
   */
  saveCaches(): void {
    if (!this.hasCompiled) return;
    try {
      accessSync(this.folder, constants.W_OK);
      for (const chunk of this.#chunks.values()) writeCache(chunk);
    } catch {
      // Without a cache the command only starts later.
    }
  }

  #run(name: string): Chunk {
    const path = join(this.folder, name);
    const source = readFileSync(path);
    // Node 21 has no crc32, and so gets no cache.
    const sourceChecksum = crc32?.(source);
    const script = new Script(
      `(function (exports, require, module, __filename, __dirname) {${source.toString()}\n})`,
      { filename: path, cachedData: readCache(path, sourceChecksum) },
    );
    this.hasCompiled ||= script.cachedDataRejected !== false;
    const module = { exports: {} };
    const chunk = { module, path, script, sourceChecksum };
    this.#chunks.set(name, chunk);
    try {
      const body = script.runInThisContext({ displayErrors: false }) as (...given: unknown[]) => void;
      body(module.exports, this.load, module, path, this.folder);
    } catch (error) {
      this.#chunks.delete(name);
      throw error;
    }
    return chunk;
  }
}

/** V8 would run a damaged cache, or that of another source of the same length, so a checksum covers both. */
function readCache(path: string, sourceChecksum: number): Buffer | undefined {
  try {
    const file = readFileSync(path + CACHE_SUFFIX);
    const code = file.subarray(0, -CHECKSUM_BYTES);
    return file.readUInt32LE(code.length) === crc32(code, sourceChecksum) ? code : undefined;
  } catch {
    return undefined;
  }
}

function writeCache({ path, script, sourceChecksum }: Chunk): void {
  const code = script.createCachedData();
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(code, sourceChecksum));
  const partial = `${path}.${process.pid}.cache`;
  try {
    writeFileSync(partial, Buffer.concat([code, checksum]), { flag: 'wx', mode: 0o644 });
    renameSync(partial, path + CACHE_SUFFIX);
  } finally {
    rmSync(partial, { force: true });
  }
}
