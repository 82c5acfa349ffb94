/** The numbers and types of A2A's fields on the wire. A test holds them against the official SDKs. */
import type { Schema } from './schema';

const enumsWith = (canceled: string): Record<string, string[]> => ({
  Role: ['ROLE_UNSPECIFIED', 'ROLE_USER', 'ROLE_AGENT'],
  TaskState:
    `UNSPECIFIED SUBMITTED WORKING COMPLETED FAILED ${canceled} INPUT_REQUIRED REJECTED AUTH_REQUIRED`
      .split(' ')
      .map((state) => `TASK_STATE_${state}`),
});

const FLOWS = `1 authorizationCode AuthorizationCodeOAuthFlow|, 2 clientCredentials ClientCredentialsOAuthFlow|,
  3 implicit ImplicitOAuthFlow|, 4 password PasswordOAuthFlow|`;
const CODE_FLOW = '1 authorizationUrl, 2 tokenUrl, 3 refreshUrl, 4 scopes{}';
const SKILL = '1 id, 2 name, 3 description, 4 tags[], 5 examples[], 6 inputModes[], 7 outputModes[]';
const CARD = `1 name, 2 description, 4 provider AgentProvider, 5 version, 7 capabilities AgentCapabilities,
  8 securitySchemes SecurityScheme{}, 10 defaultInputModes[], 11 defaultOutputModes[], 12 skills AgentSkill[]`;
const MESSAGE = '1 messageId, 2 contextId, 3 taskId, 4 role Role, 6 metadata Struct, 7 extensions[]';

const SHARED = {
  Task: '1 id, 2 contextId, 3 status TaskStatus, 4 artifacts Artifact[], 5 history Message[], 6 metadata Struct',
  TaskStatus: '1 state TaskState, 2 message Message, 3 timestamp Timestamp',
  TaskArtifactUpdateEvent:
    '1 taskId, 2 contextId, 3 artifact Artifact, 4 append bool, 5 lastChunk bool, 6 metadata Struct',
  SendMessageResponse: '1 task Task|, 2 message Message|',
  StreamResponse: `1 task Task|, 2 message Message|, 3 statusUpdate TaskStatusUpdateEvent|,
    4 artifactUpdate TaskArtifactUpdateEvent|`,
  AgentProvider: '1 url, 2 organization',
  AgentExtension: '1 uri, 2 description, 3 required bool, 4 params Struct',
  AgentCardSignature: '1 protected, 2 signature, 3 header Struct',
  StringList: '1 list[]',
  SecurityScheme: `1 apiKeySecurityScheme APIKeySecurityScheme|, 2 httpAuthSecurityScheme HTTPAuthSecurityScheme|,
    3 oauth2SecurityScheme OAuth2SecurityScheme|, 4 openIdConnectSecurityScheme OpenIdConnectSecurityScheme|,
    5 mtlsSecurityScheme MutualTlsSecurityScheme|`,
  APIKeySecurityScheme: '1 description, 2 location, 3 name',
  HTTPAuthSecurityScheme: '1 description, 2 scheme, 3 bearerFormat',
  OAuth2SecurityScheme: '1 description, 2 flows OAuthFlows, 3 oauth2MetadataUrl',
  OpenIdConnectSecurityScheme: '1 description, 2 openIdConnectUrl',
  MutualTlsSecurityScheme: '1 description',
  ClientCredentialsOAuthFlow: '1 tokenUrl, 2 refreshUrl, 3 scopes{}',
  ImplicitOAuthFlow: '1 authorizationUrl, 2 refreshUrl, 3 scopes{}',
  PasswordOAuthFlow: '1 tokenUrl, 2 refreshUrl, 3 scopes{}',
};

export const A2A_1_0: Schema = {
  enums: enumsWith('CANCELED'),
  messages: {
    ...SHARED,
    Part: '1 text|, 2 raw bytes|, 3 url|, 4 data Value|, 5 metadata Struct, 6 filename, 7 mediaType',
    Message: `${MESSAGE}, 5 parts Part[], 8 referenceTaskIds[]`,
    Artifact: '1 artifactId, 2 name, 3 description, 4 parts Part[], 5 metadata Struct, 6 extensions[]',
    TaskStatusUpdateEvent: '1 taskId, 2 contextId, 3 status TaskStatus, 4 metadata Struct',
    TaskPushNotificationConfig:
      '1 tenant, 2 id, 3 taskId, 4 url, 5 token, 6 authentication AuthenticationInfo',
    AuthenticationInfo: '1 scheme, 2 credentials',

    AgentCard: `${CARD}, 3 supportedInterfaces AgentInterface[], 6 documentationUrl?,
      9 securityRequirements SecurityRequirement[], 13 signatures AgentCardSignature[], 14 iconUrl?`,
    AgentInterface: '1 url, 2 protocolBinding, 3 tenant, 4 protocolVersion',
    AgentCapabilities: `1 streaming bool?, 2 pushNotifications bool?, 3 extensions AgentExtension[],
      4 extendedAgentCard bool?`,
    AgentSkill: `${SKILL}, 8 securityRequirements SecurityRequirement[]`,
    SecurityRequirement: '1 schemes StringList{}',
    OAuthFlows: `${FLOWS}, 5 deviceCode DeviceCodeOAuthFlow|`,
    AuthorizationCodeOAuthFlow: `${CODE_FLOW}, 5 pkceRequired bool`,
    DeviceCodeOAuthFlow: '1 deviceAuthorizationUrl, 2 tokenUrl, 3 refreshUrl, 4 scopes{}',

    SendMessageRequest:
      '1 tenant, 2 message Message, 3 configuration SendMessageConfiguration, 4 metadata Struct',
    SendMessageConfiguration: `1 acceptedOutputModes[], 2 taskPushNotificationConfig TaskPushNotificationConfig,
      3 historyLength int32?, 4 returnImmediately bool`,
    GetTaskRequest: '1 tenant, 2 id, 3 historyLength int32?',
    ListTasksRequest: `1 tenant, 2 contextId, 3 status TaskState, 4 pageSize int32?, 5 pageToken,
      6 historyLength int32?, 7 statusTimestampAfter Timestamp, 8 includeArtifacts bool?`,
    ListTasksResponse: '1 tasks Task[], 2 nextPageToken, 3 pageSize int32, 4 totalSize int32',
    CancelTaskRequest: '1 tenant, 2 id, 3 metadata Struct',
    SubscribeToTaskRequest: '1 tenant, 2 id',
    GetTaskPushNotificationConfigRequest: '1 tenant, 2 taskId, 3 id',
    DeleteTaskPushNotificationConfigRequest: '1 tenant, 2 taskId, 3 id',
    ListTaskPushNotificationConfigsRequest: '1 taskId, 2 pageSize int32, 3 pageToken, 4 tenant',
    ListTaskPushNotificationConfigsResponse: '1 configs TaskPushNotificationConfig[], 2 nextPageToken',
    GetExtendedAgentCardRequest: '1 tenant',
  },
};

export const A2A_0_3: Schema = {
  enums: enumsWith('CANCELLED'),
  messages: {
    ...SHARED,
    // A part's metadata, a file's name and a card's icon came just after 0.3.0, and not every SDK has them.
    Part: '1 text|, 2 file FilePart|, 3 data DataPart|, 4 metadata Struct',
    FilePart: '1 fileWithUri|, 2 fileWithBytes bytes|, 3 mimeType, 4 name',
    DataPart: '1 data Struct',
    Message: `${MESSAGE}, 5 content Part[]`,
    Artifact: '1 artifactId, 3 name, 4 description, 5 parts Part[], 6 metadata Struct, 7 extensions[]',
    TaskStatusUpdateEvent: '1 taskId, 2 contextId, 3 status TaskStatus, 4 final bool, 5 metadata Struct',
    TaskPushNotificationConfig: '1 name, 2 pushNotificationConfig PushNotificationConfig',
    PushNotificationConfig: '1 id, 2 url, 3 token, 4 authentication AuthenticationInfo',
    AuthenticationInfo: '1 schemes[], 2 credentials',

    AgentCard: `${CARD}, 3 url, 6 documentationUrl, 9 security Security[], 13 supportsAuthenticatedExtendedCard bool,
      14 preferredTransport, 15 additionalInterfaces AgentInterface[], 16 protocolVersion,
      17 signatures AgentCardSignature[], 18 iconUrl`,
    AgentInterface: '1 url, 2 transport',
    AgentCapabilities: '1 streaming bool, 2 pushNotifications bool, 3 extensions AgentExtension[]',
    AgentSkill: `${SKILL}, 8 security Security[]`,
    Security: '1 schemes StringList{}',
    OAuthFlows: FLOWS,
    AuthorizationCodeOAuthFlow: CODE_FLOW,

    SendMessageRequest: '1 message Message, 2 configuration SendMessageConfiguration, 3 metadata Struct',
    SendMessageConfiguration: `1 acceptedOutputModes[], 2 pushNotification PushNotificationConfig,
      3 historyLength int32, 4 blocking bool`,
    GetTaskRequest: '1 name, 2 historyLength int32',
    CancelTaskRequest: '1 name',
    TaskSubscriptionRequest: '1 name',
    CreateTaskPushNotificationConfigRequest: '1 parent, 2 configId, 3 config TaskPushNotificationConfig',
    GetTaskPushNotificationConfigRequest: '1 name',
    DeleteTaskPushNotificationConfigRequest: '1 name',
    ListTaskPushNotificationConfigRequest: '1 parent, 2 pageSize int32, 3 pageToken',
    ListTaskPushNotificationConfigResponse: '1 configs TaskPushNotificationConfig[], 2 nextPageToken',
    GetAgentCardRequest: '',
  },
};
