import { headerValue } from '../../../capture/headers';
import { isMasked } from '../../../capture/masking/stand-ins';
import type { Json } from '../../../json/json';
import { BoundedMap } from '../../../model/bounded-map';
import type { Place } from '../../../model/checks/rule';
import type { Message } from '../../../model/exchanges/exchange';
import { readEvent, taskIdOf } from '../../events';
import { member } from '../../member';
import type { A2aRuleSet, Asked } from '../check';
import { endpointOf, isSending } from '../inquiry';
import { defineRule } from '../rule';
import { pushFaults, reportFaults } from '../shapes/index';
import { unpadded } from '../sight';

const SECTION = '433-push-notification-payload';

const PUSH_BODY = defineRule({
  id: 'a2a-push-body',
  number: 35,
  level: 'error',
  side: 'server',
  summary: 'The body of a push is exactly one stream event.',
  fix: 'Post the event in the one member that names it, such as statusUpdate, with no JSON-RPC envelope.',
  sections: [SECTION],
});

const AUTHORIZATION_MISSING = defineRule({
  id: 'a2a-push-authorization-missing',
  number: 35,
  level: 'error',
  side: 'server',
  summary: 'A push has an Authorization header if its config has credentials.',
  fix: 'Send the config’s scheme, a space and its credentials in Authorization.',
  sections: [SECTION],
});

const AUTHORIZATION_WRONG = defineRule({
  id: 'a2a-push-authorization-wrong',
  number: 35,
  level: 'error',
  side: 'server',
  summary: 'A push’s Authorization header has the scheme and the credentials of its config.',
  fix: 'Send the config’s scheme, a space and its credentials, unchanged.',
  sections: [SECTION],
  readsSecrets: true,
});

const TOKEN_MISSING = defineRule({
  id: 'a2a-push-token-missing',
  number: 35,
  level: 'warning',
  side: 'server',
  summary: 'A push whose config has a token shows who sent it.',
  fix: 'Send the config’s token in X-A2A-Notification-Token, or its credentials in Authorization.',
  sections: ['132-push-notification-security', '95-push-notification-setup-and-usage'],
});

const MAX_CONFIGS = 1000;
const CONFIG_NAMES = ['taskPushNotificationConfig', 'pushNotificationConfig', 'pushNotification'];

interface Config {
  asked: Asked;
  url: string;
  hasToken: boolean;
  scheme: string;
  credentials: string | undefined;
}

function configIn(asked: Asked): Config | undefined {
  const { params } = asked.call;
  if (!isSending(asked) && asked.verb !== 'setPush') return undefined;
  const holders = isSending(asked) ? [params.get('configuration')] : [params, params.get('config')];
  const inner = holders.flatMap((holder) => CONFIG_NAMES.map((name) => member(holder, name)));
  const config = [params, ...inner].find((candidate) => candidate.get('url').string);
  if (!config) return undefined;
  const authentication = config.get('authentication');
  return {
    asked,
    url: endpointOf(config.get('url').string!),
    hasToken: Boolean(config.get('token').string),
    scheme: authentication.get('scheme').string ?? '',
    credentials: authentication.get('credentials').string || undefined,
  };
}

function isSatisfied({ scheme, credentials = '' }: Config, header: string): boolean {
  const [given = ''] = header.split(' ', 1);
  return (
    given.toLowerCase() === scheme.toLowerCase() &&
    header.slice(given.length).trim() === unpadded(credentials)
  );
}

/** A push does not say which config it is for, so it need satisfy only one. */
function checkSender(message: Message, configs: Config[]): void {
  const { asked } = configs.at(-1)!;
  const header = headerValue(message.headers, 'authorization');
  const needsHeader = configs.every(({ scheme, credentials }) => scheme && credentials);
  const particulars = { header: 'Authorization' };
  if (header === undefined && needsHeader)
    asked.report(
      AUTHORIZATION_MISSING,
      'This push lacks the credentials that its config gave.',
      message,
      particulars,
    );
  else if (header === undefined) {
    const token = 'X-A2A-Notification-Token';
    if (configs.every(({ hasToken }) => hasToken) && headerValue(message.headers, token) === undefined)
      asked.report(TOKEN_MISSING, 'This push has no token, so a receiver cannot tell who sent it.', message, {
        header: token,
      });
  } else if (needsHeader && !configs.some((config) => isSatisfied(config, header))) {
    const given = configs.map(({ credentials }) => credentials);
    if ([header, ...given].some(isMasked))
      asked.cannotSee(AUTHORIZATION_WRONG, 'The credentials are masked.');
    else
      asked.report(
        AUTHORIZATION_WRONG,
        'A push came with other credentials than its config gave.',
        message,
        particulars,
      );
  }
}

function checkBody(place: Place, body: Json | undefined, asked: Asked): void {
  if (body?.exists) reportFaults(pushFaults(body, PUSH_BODY), body, place, asked);
  else asked.report(PUSH_BODY, 'The body of this push is not a JSON object.', place);
}

export const PUSHES: A2aRuleSet = {
  rules: [PUSH_BODY, AUTHORIZATION_MISSING, AUTHORIZATION_WRONG, TOKEN_MISSING],
  create() {
    const given = new BoundedMap<Config, Asked>(MAX_CONFIGS);
    return {
      asked(asked) {
        const config = configIn(asked);
        if (config) given.set(asked, config);
      },
      refused({ asked, isFirst }) {
        if (isFirst) given.delete(asked);
      },
      pushed(place, message) {
        const body = message?.envelope.json;
        const event = body && readEvent(body);
        const taskId = event && taskIdOf(event);
        const address = endpointOf(headerValue(place.exchange.response?.headers, 'location') ?? '');
        // A push may outrun the reply that names its task.
        const configs = [...given.values()].filter(
          ({ url, asked }) =>
            url.startsWith(address) && (!taskId || (asked.taskId ?? asked.task?.id ?? taskId) === taskId),
        );
        if (configs.length === 0) return;
        if (configs.every(({ asked }) => asked.version === '1.0')) checkBody(place, body, configs[0]!.asked);
        if (message) checkSender(message, configs);
      },
    };
  },
};
