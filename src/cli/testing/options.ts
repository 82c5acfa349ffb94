import { pathToFileURL } from 'node:url';
import type { Engine } from '../../core/engine/engine';
import type { ConnectOptions } from '../options';

export interface TestOptions extends ConnectOptions {
  ignore?: string[];
  listIgnored?: boolean;
  update?: boolean;
  allowDestructive?: boolean;
  root?: string[];
  server?: string;
  strict?: boolean;
  format: 'text' | 'json' | 'junit';
}

/** Roots tell a server which files it may touch, so they come from the user and never from a capture. */
export async function giveRoots(engine: Engine, connection: string, { root }: TestOptions): Promise<void> {
  const uris = root?.map((folder) => (folder.includes('://') ? folder : pathToFileURL(folder).href));
  if (uris && engine.settings(connection).some(({ label }) => label === 'Roots'))
    await engine.set(connection, 'Roots', uris.join('\n'));
}
