import type { Cause } from '../../capture/records';
import type { Json } from '../../json/json';
import { textAt, withMembers } from '../../json/text';
import type { Message } from '../../model/exchanges/exchange';
import type { Prepared } from '../../net/client/driver';
import type { LiveConnection } from '../../net/client/live-connection';
import { credentialHeaders } from '../../net/credentials';
import type { Transfer } from '../../net/transport/transfer';
import type { Binding, BindingClient, Credentials, Target } from '../bindings/binding';
import { credentialsFor } from '../card/security-schemes';
import { isStreaming, isStreamVerb, VERBS, type Verb } from '../methods';

/** Builds and sends requests to one agent, in the version and over the binding of its target. */
export class Session {
  canStream = true;
  /** The URIs of the extensions to ask for. */
  extensions: string[] = [];
  /** Absent when acting for a tapped client, whose headers hold the credentials. */
  card: Json | undefined;
  /** One for each binding used so far, since a task may still be running on one that the user has switched from. */
  readonly #clients = new Map<Binding, BindingClient>();
  #lastId = 0;

  constructor(
    readonly live: LiveConnection,
    public target: Target,
  ) {}

  get client(): BindingClient {
    const { binding } = this.target;
    if (!this.#clients.has(binding)) this.#clients.set(binding, binding.createClient(this.live, this));
    return this.#clients.get(binding)!;
  }

  get credentials(): Credentials {
    return this.card ? credentialsFor(this.card, credentialHeaders(this.live)) : {};
  }

  methodName(verb: Verb): string {
    return VERBS[verb][this.target.version];
  }

  /** Sends a request of our own, and not one that the user composed. */
  request(verb: Verb, params: string | undefined, cause: Cause): Transfer {
    const priority = verb === 'cancel' ? 'cancel' : isStreamVerb(verb) ? 'lasting' : 'brief';
    return this.client.send({ ...this.prepare(this.methodName(verb), params, true), cause, priority });
  }

  /** With `takesId`, the next request gets another id. */
  prepare(method: string, given = '{}', takesId: boolean): Prepared {
    const { binding, tenant, version } = this.target;
    const id = this.#lastId + 1;
    if (takesId) this.#lastId = id;
    // 0.3 has no tenants, and its protobuf no field for one.
    const needsTenant = tenant && version !== '0.3' && textAt(given, 'tenant') === undefined;
    const params = needsTenant ? withMembers(given, { tenant: JSON.stringify(tenant) }) : given;
    const extensions = this.extensions.join(', ');
    const request = binding.prepare({ ...this.target, id, method, params, extensions });
    return { ...request, protocol: 'a2a', hasManyAnswers: isStreaming(method) };
  }

  receive(message: Message): void {
    for (const client of this.#clients.values()) client.receive?.(message);
  }

  credentialsChanged(): void {
    for (const client of this.#clients.values()) client.credentialsChanged?.();
  }
}
