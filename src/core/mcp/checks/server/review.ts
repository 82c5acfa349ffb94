import type { Connection } from '../../../model/connection';
import { DescriptionReview, type Advice } from '../../../model/review/descriptions';
import { entriesIn, quotedName, titleOf, type Entry } from '../../../model/review/entries';
import { providerAdviceOn } from '../../../model/review/providers';
import { COLLISION } from '../../../model/review/rules';
import { listOf } from '../../lists';
import type { McpRuleSet } from '../rule-set';

/** The server that has each tool's name. */
const ownersAmong = (servers: Connection[]): Map<string, string> =>
  new Map(servers.flatMap(({ catalog, name: server }) => catalog.tools.map(({ name }) => [name, server])));

function* collisionsOf(tools: Entry[], owners: Map<string, string>): Generator<Advice> {
  for (const tool of tools) {
    const owner = owners.get(tool.name);
    if (owner === undefined) continue;
    const message = `${titleOf(tool)} has the same name as a tool of the server ${quotedName(owner)}.`;
    yield { rule: COLLISION, message, at: tool.json.get('name') };
  }
}

/** Its rules are not MCP's own. They are listed in `REVIEW_RULES`. */
export const REVIEW: McpRuleSet = {
  rules: [],
  create({ trail, otherServers }) {
    let listing = new DescriptionReview();
    return {
      payload(payload) {
        const { method, json, message: place } = payload;
        const list = listOf(method);
        if (payload.kind !== 'result' || !(list || method === 'initialize' || method === 'server/discover'))
          return;
        const isOfTools = list?.kind === 'tools';
        if (isOfTools && !payload.call.params.get('cursor').exists) listing = new DescriptionReview();

        const [review, owners] = [listing, ownersAmong(isOfTools ? otherServers() : [])];
        trail(place, function* (report) {
          function give(advice: Iterable<Advice>): void {
            for (const { rule, message, at, spec } of advice) report(rule, message, place, { at, spec });
          }
          const entries = entriesIn(json, list?.member);
          for (const entry of entries) {
            give(review.adviceOn(entry));
            if (isOfTools) give(providerAdviceOn(entry));
            yield;
          }
          give(collisionsOf(entries, owners));
        });
      },
    };
  },
};
