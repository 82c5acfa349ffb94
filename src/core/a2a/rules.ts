import type { Rule } from '../model/rule';

export const SECOND_FINAL_STATE: Rule = {
  id: 'a2a-second-final-state',
  level: 'error',
  side: 'server',
  scope: 'Any',
  summary: 'Let one run own a task. A message to a working task must not start another that also ends it.',
  fix: 'Let one run own a task. A message to a working task must not start another that also ends it.',
  spec: 'https://a2a-protocol.org/v1.0.0/specification/',
};

export const WRONG_DIALECT: Rule = {
  id: 'a2a-wrong-dialect',
  level: 'error',
  side: 'server',
  scope: 'Any',
  summary: 'Answer in the version that was asked for, or refuse it with -32009.',
  fix: 'Answer in the version that was asked for, or refuse it with -32009.',
  spec: 'https://a2a-protocol.org/v1.0.0/specification/',
};

export const PUSH_TOKEN_MISSING: Rule = {
  id: 'a2a-push-token-missing',
  level: 'warning',
  side: 'server',
  scope: 'Any',
  summary: 'Send the config’s token in X-A2A-Notification-Token, or its credentials in Authorization.',
  fix: 'Send the config’s token in X-A2A-Notification-Token, or its credentials in Authorization.',
  spec: 'https://a2a-protocol.org/v1.0.0/specification/',
};
