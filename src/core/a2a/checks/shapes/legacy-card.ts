/** The agent card of A2A 0.3, after its JSON Schema. */
import { FLAG, listOf, mapOf, object, STRUCT, tagged, TEXT, TEXTS, word } from './builders';
import type { Shape } from './walk';

const flow = (urls: Record<string, Shape>): Shape =>
  object({ ...urls, refreshUrl: TEXT, 'scopes*': mapOf(TEXT) });

const FLOWS = object({
  authorizationCode: flow({ 'authorizationUrl*': TEXT, 'tokenUrl*': TEXT }),
  clientCredentials: flow({ 'tokenUrl*': TEXT }),
  implicit: flow({ 'authorizationUrl*': TEXT }),
  password: flow({ 'tokenUrl*': TEXT }),
});

const scheme = (members: Record<string, Shape>): Shape => object({ ...members, description: TEXT });

const SCHEME = tagged('type', {
  apiKey: scheme({ 'in*': word(['header', 'query', 'cookie']), 'name*': TEXT }),
  http: scheme({ 'scheme*': TEXT, bearerFormat: TEXT }),
  oauth2: scheme({ 'flows*': FLOWS, oauth2MetadataUrl: TEXT }),
  openIdConnect: scheme({ 'openIdConnectUrl*': TEXT }),
  mutualTLS: scheme({}),
});

const REQUIREMENTS = listOf(mapOf(TEXTS));

const SKILL = object({
  'id*': TEXT,
  'name*': TEXT,
  'description*': TEXT,
  'tags*': TEXTS,
  examples: TEXTS,
  inputModes: TEXTS,
  outputModes: TEXTS,
  security: REQUIREMENTS,
});

export const CARD = object({
  'protocolVersion*': TEXT,
  'name*': TEXT,
  'description*': TEXT,
  'version*': TEXT,
  'url*': TEXT,
  // The schema gives it a default, but section 5.6.1 requires it in so many words.
  'preferredTransport*': TEXT,
  additionalInterfaces: listOf(object({ 'url*': TEXT, 'transport*': TEXT })),
  'capabilities*': object({
    streaming: FLAG,
    pushNotifications: FLAG,
    stateTransitionHistory: FLAG,
    extensions: listOf(object({ 'uri*': TEXT, description: TEXT, required: FLAG, params: STRUCT })),
  }),
  'defaultInputModes*': TEXTS,
  'defaultOutputModes*': TEXTS,
  'skills*': listOf(SKILL),
  provider: object({ 'url*': TEXT, 'organization*': TEXT }),
  documentationUrl: TEXT,
  iconUrl: TEXT,
  securitySchemes: mapOf(SCHEME),
  security: REQUIREMENTS,
  supportsAuthenticatedExtendedCard: FLAG,
  signatures: listOf(object({ 'protected*': TEXT, 'signature*': TEXT, header: STRUCT })),
});
