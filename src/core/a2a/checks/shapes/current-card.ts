/** The agent card of A2A 1.0, after its proto. */
import { filledListOf, FLAG, listOf, mapOf, object, SET_TEXT, STRUCT, TEXT, TEXTS } from './builders';
import { CARD_EMPTY_LIST, INTERFACE_SHAPE, SIGNATURE_SHAPE } from './rules';
import type { Shape } from './walk';

/** An empty list is only a warning: the specification forbids one, but shows one in its section on signing. */
const needed = (item: Shape): Shape => filledListOf(item, CARD_EMPTY_LIST);

/** Proto JSON leaves out scopes where there are none. */
const flow = (urls: Record<string, Shape>): Shape =>
  object({ ...urls, refreshUrl: TEXT, scopes: mapOf(TEXT) });

const FLOWS = object({
  authorizationCode: flow({ 'authorizationUrl*': TEXT, 'tokenUrl*': TEXT, pkceRequired: FLAG }),
  clientCredentials: flow({ 'tokenUrl*': TEXT }),
  deviceCode: flow({ 'deviceAuthorizationUrl*': TEXT, 'tokenUrl*': TEXT }),
  implicit: flow({ authorizationUrl: TEXT }),
  password: flow({ tokenUrl: TEXT }),
});

const scheme = (members: Record<string, Shape>): Shape => object({ ...members, description: TEXT });

const SCHEME = object(
  {},
  {
    oneOf: {
      apiKeySecurityScheme: scheme({ 'location*': TEXT, 'name*': TEXT }),
      httpAuthSecurityScheme: scheme({ 'scheme*': TEXT, bearerFormat: TEXT }),
      oauth2SecurityScheme: scheme({ 'flows*': FLOWS, oauth2MetadataUrl: TEXT }),
      openIdConnectSecurityScheme: scheme({ 'openIdConnectUrl*': TEXT }),
      mtlsSecurityScheme: scheme({}),
    },
  },
);

const REQUIREMENTS = listOf(object({ schemes: mapOf(object({ list: TEXTS })) }));

const INTERFACE = object(
  { 'url*': SET_TEXT, 'protocolBinding*': SET_TEXT, 'protocolVersion*': SET_TEXT, tenant: TEXT },
  { rule: INTERFACE_SHAPE },
);

const SKILL = object({
  'id*': TEXT,
  'name*': TEXT,
  'description*': TEXT,
  'tags*': needed(TEXT),
  examples: TEXTS,
  inputModes: TEXTS,
  outputModes: TEXTS,
  securityRequirements: REQUIREMENTS,
});

export const CARD = object({
  'name*': TEXT,
  'description*': TEXT,
  'version*': TEXT,
  'supportedInterfaces*': needed(INTERFACE),
  'capabilities*': object({
    streaming: FLAG,
    pushNotifications: FLAG,
    extendedAgentCard: FLAG,
    extensions: listOf(object({ uri: TEXT, description: TEXT, required: FLAG, params: STRUCT })),
  }),
  'defaultInputModes*': needed(TEXT),
  'defaultOutputModes*': needed(TEXT),
  'skills*': needed(SKILL),
  provider: object({ 'url*': TEXT, 'organization*': TEXT }),
  documentationUrl: TEXT,
  iconUrl: TEXT,
  securitySchemes: mapOf(SCHEME),
  securityRequirements: REQUIREMENTS,
  signatures: listOf(
    object({ 'protected*': SET_TEXT, 'signature*': SET_TEXT, header: STRUCT }, { rule: SIGNATURE_SHAPE }),
  ),
});
