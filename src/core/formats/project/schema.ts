/** The shape of wirelens.json. Both the reader's checks and the JSON Schema for editors come from it. */
import * as z from 'zod/mini';
import { transportsOf } from '../../capture/records';
import { STATES } from '../../model/operations/states';
import { SERVER_NAME } from './name';

export const VERSION = 1;

const described = <T extends z.ZodMiniType>(schema: T, description: string): T =>
  schema.check(z.describe(description));
const optional = <T extends z.ZodMiniType>(schema: T, description: string): z.ZodMiniOptional<T> =>
  described(z.optional(schema), description);

const text = z.string().check(z.minLength(1, 'must not be empty'));
const scalar = z.union([z.string(), z.number(), z.boolean()], 'must be a string');
const pairs = z.record(z.string(), scalar);
const anyObject = z.record(z.string(), z.unknown());
const watch = optional(z.array(text), 'Files and folders whose changes restart or reconnect it in the page.');

export const stdioServer = z.strictObject({
  command: described(text, 'The program that serves MCP over stdio. No shell reads it.'),
  args: optional(z.array(scalar), 'Its arguments.'),
  cwd: optional(text, 'Where it starts. By default, in the folder of this file.'),
  env: optional(pairs, 'Variables that it gets besides those of wirelens.'),
  watch,
  protocolVersion: optional(text, 'Use this revision, such as 2025-11-25, instead of detecting it.'),
});

export const remoteServer = z.strictObject({
  url: described(text, 'The address of an MCP server or an A2A agent.'),
  headers: optional(pairs, 'Sent with every request. Write a secret as ${NAME}.'),
  oauth: optional(
    z.strictObject({
      clientId: z.optional(text),
      clientSecret: optional(text, 'Write it as ${NAME}.'),
      scopes: z.optional(z.array(text)),
    }),
    'The client with which to sign in.',
  ),
  watch,
  protocol: optional(z.enum(['mcp', 'a2a']), 'Use this protocol instead of detecting it.'),
  protocolVersion: optional(text, 'Use this version, such as 2025-11-25 or 0.3, instead of detecting it.'),
  transport: optional(
    z.enum([...transportsOf('mcp'), ...transportsOf('a2a')].filter((name) => name !== 'stdio')),
    'Use this transport instead of detecting it.',
  ),
});

const maybeText = z.optional(z.string());
const about = { name: maybeText, mediaType: maybeText, metadata: maybeText, role: maybeText };

/** The params of the method `message`, where they are more than a text. Each `metadata` is JSON text. */
export const message = z.strictObject({
  parts: z.array(
    z.discriminatedUnion(
      'type',
      [
        z.strictObject({ ...about, type: z.literal('text'), text: z.string() }),
        z.strictObject({ ...about, type: z.literal('data'), json: z.string() }),
        z.strictObject({ ...about, type: z.literal('file'), mediaType: z.string(), base64: z.string() }),
        z.strictObject({ ...about, type: z.literal('link'), url: z.string(), description: maybeText }),
      ],
      'must be text, data, file or link',
    ),
  ),
  metadata: maybeText,
  contextId: z.optional(z.nullable(z.string())),
  mode: z.optional(z.enum(['stream', 'poll', 'block'])),
  wantsPush: z.optional(z.boolean()),
  otherParams: maybeText,
});

export const expectation = z.strictObject({
  state: optional(z.enum(STATES), 'The state in which it ends.'),
  result: optional(z.unknown(), 'What its result contains.'),
  error: optional(anyObject, 'What its error contains, such as a code.'),
});

export const call = z.strictObject({
  server: described(text, 'A name under "servers", or an address.'),
  method: described(text, 'Such as tools/call. For an agent, "message" sends a message.'),
  params: optional(
    z.union([anyObject, z.string()], 'must be an object'),
    'Sent as they are written. ${NAME} in a string takes a value from the environment, and never from the process. For "message", its text.',
  ),
  expect: optional(
    expectation,
    'What the outcome must contain. Members that it leaves out may be anything. "<any>" stands for any value or text, and a last item "<more>" for further items.',
  ),
});

export const project = z.strictObject({
  $schema: maybeText,
  version: optional(z.literal(VERSION), 'The version of this format. Without it, the file is of version 1.'),
  servers: optional(
    z.record(z.string().check(z.regex(SERVER_NAME)), z.union([stdioServer, remoteServer])),
    'The servers, by name.',
  ),
  environments: optional(
    z.record(text, pairs),
    'Sets of values for ${NAME}. The first is the default. In a server, a name that it lacks comes from the process’s variables.',
  ),
  calls: optional(z.record(text, call), 'The saved calls, by name.'),
});

/** The reader checks this apart, to word it better. */
function paramsByMethod(): object {
  const { $schema: _, ...params } = z.toJSONSchema(z.union([z.string(), message]), { target: 'draft-7' });
  return {
    anyOf: [
      { properties: { method: { const: 'message' }, params } },
      { properties: { method: { not: { const: 'message' } }, params: { type: 'object' } } },
    ],
  };
}

export const jsonSchema = (): object => ({
  title: 'wirelens.json',
  // These two tell VS Code's editor what the file may hold.
  allowComments: true,
  allowTrailingCommas: true,
  ...z.toJSONSchema(project, {
    target: 'draft-7',
    override: ({ zodSchema, jsonSchema: json }) => {
      if (zodSchema === call) Object.assign(json, paramsByMethod());
    },
  }),
});
