import type { Rule } from '../model/findings';

export const SECOND_FINAL_STATE: Rule = {
  id: 'a2a-second-final-state',
  level: 'error',
  side: 'server',
  fix: 'Let one run own a task. A message to a working task must not start another that also ends it.',
};

export const WRONG_DIALECT: Rule = {
  id: 'a2a-wrong-dialect',
  level: 'error',
  side: 'server',
  fix: 'Answer in the version that was asked for, or refuse it with -32009.',
};

export const PUSH_TOKEN_MISSING: Rule = {
  id: 'a2a-push-token-missing',
  level: 'warning',
  side: 'server',
  fix: 'Send the config’s token in X-A2A-Notification-Token, or its credentials in Authorization.',
};
