import type { Json } from '../../json/json';
import type { Exchange } from '../../model/exchanges/exchange';
import { bindingOf } from '../bindings';
import type { AgentEvent } from '../events';
import { member } from '../member';
import { versionOf } from '../methods';

interface ArtifactWrite {
  /** The artifact's id or name, or a number if it has neither. */
  key: string | number;
  artifact: Json;
  appends: boolean;
}

export const nameOf = (artifact: Json): string | undefined =>
  member(artifact, 'artifactId').string || artifact.get('name').string || undefined;

export const wrapsArtifactData = (source: Exchange): boolean =>
  versionOf(source.call?.method ?? '') === '0.3' && bindingOf(source).legacyEncoding === '0.3 proto';

/** Works out which artifacts an event writes to, so that none is lost for a missing or repeated id. */
export class ArtifactKeys {
  #unnamed = 0;

  writesOf({ name, body }: AgentEvent): ArtifactWrite[] {
    if (name === 'artifactUpdate') {
      const artifact = body.get('artifact');
      const appends = body.get('append').value === true;
      return [{ key: this.#keyOf(artifact, appends), artifact, appends }];
    }
    const listed = body.get('artifacts').items;
    if (listed.length > 0) this.#unnamed = 0;
    const seen = new Set<string | number>();
    return listed.map((artifact) => {
      const key = this.#keyOf(artifact, false);
      const appends = seen.has(key);
      seen.add(key);
      return { key, artifact, appends };
    });
  }

  #keyOf(artifact: Json, appends: boolean): string | number {
    const name = nameOf(artifact);
    if (name !== undefined) return name;
    if (!appends || this.#unnamed === 0) this.#unnamed++;
    return this.#unnamed;
  }
}
