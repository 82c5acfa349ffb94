import type { ProtocolId } from '../capture/records';
import type { Model } from '../model/model';
import type { ProtocolModule, ProtocolModules } from '../net/client/protocol-module';

const IMPORTS: Record<ProtocolId, () => Promise<ProtocolModule>> = {
  mcp: async () => (await import('../mcp/protocol')).mcp,
  a2a: async () => (await import('../a2a/protocol')).a2a,
};

/** Loads protocols on demand. With their rules they are most of the engine's code, and a visit often needs only one. */
export class ProtocolLoader {
  /** Holds only what has been loaded, so load a protocol before recording any of its traffic. */
  readonly modules = {} as ProtocolModules & Pick<Model['protocols'], 'tapping'>;

  async load(id: ProtocolId): Promise<ProtocolModule> {
    return (this.modules[id] ??= await IMPORTS[id]());
  }

  /** For traffic that Wirelens did not send, which may be of either protocol and may have interventions. */
  async loadAll(): Promise<ProtocolModules> {
    const tapping = import('../model/interventions');
    [this.modules.tapping] = await Promise.all([tapping, this.load('mcp'), this.load('a2a')]);
    return this.modules;
  }
}
