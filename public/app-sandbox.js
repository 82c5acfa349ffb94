// The outer of the two frames around an MCP app. The app's frame inherits the policy that is set here, and cannot reach
// this one to change it. A frame's own policy does not stop it from navigating, but its parent's does.

const MAX_MESSAGES_PER_SECOND = 1000;
const MAX_CHARACTERS = 16_000_000;

/** Its source runs in the app's frame, before the app's own. */
function watchApp() {
  const tell = (type, text) => parent.postMessage({ wirelens: type, text }, '*');
  function shown(value) {
    try {
      return value instanceof Object && !(value instanceof Error) ? JSON.stringify(value) : String(value);
    } catch {
      return typeof value;
    }
  }
  for (const level of ['error', 'warn']) {
    const write = console[level];
    console[level] = (...values) => {
      tell('console', `${level}: ${values.map(shown).join(' ')}`);
      write(...values);
    };
  }
  addEventListener('error', ({ message, lineno }) => tell('console', `${message}, on line ${lineno}`));
  addEventListener('unhandledrejection', ({ reason }) =>
    tell('console', `Unhandled rejection: ${shown(reason)}`),
  );
  addEventListener('securitypolicyviolation', (event) =>
    tell('blocked', `${event.effectiveDirective} ${event.blockedURI}`),
  );
  // No policy covers WebRTC. This stops an ordinary use of it, though not an app that is set on it.
  for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection']) delete self[name];
}

function eventOf(data) {
  if (data?.wirelens === 'console' || data?.wirelens === 'blocked')
    return { type: data.wirelens, text: String(data.text) };
  try {
    return { type: 'message', text: JSON.stringify(data) ?? 'undefined' };
  } catch (error) {
    return { type: 'message', text: `A message that is not JSON: ${error.message}` };
  }
}

function run({ html, policy }, page) {
  document.head.append(
    Object.assign(document.createElement('meta'), { httpEquiv: 'Content-Security-Policy', content: policy }),
  );
  const frame = document.createElement('iframe');
  frame.title = 'The app’s content';
  frame.setAttribute('sandbox', 'allow-scripts allow-forms');
  // On one line, so that the app's line numbers stay true.
  frame.srcdoc = `<script>(${String(watchApp).replaceAll(/\s*(\/\/ .*)?\n\s*/g, ' ')})()</script>${html}`;

  function stop(reason) {
    if (frame.isConnected) page.postMessage({ type: 'ended', text: reason });
    frame.remove();
  }
  let loads = 0;
  frame.addEventListener('load', () => ++loads > 1 && stop('It reloaded, or tried to leave its page.'));
  addEventListener('securitypolicyviolation', ({ blockedURI }) => {
    page.postMessage({ type: 'blocked', text: `frame-src ${blockedURI}` });
    stop('It tried to leave its page.');
  });

  let [second, count, characters] = [0, 0, 0];
  addEventListener('message', ({ source, data }) => {
    if (!frame.isConnected || source !== frame.contentWindow) return;
    const event = eventOf(data);
    if (performance.now() > second + 1000) [second, count, characters] = [performance.now(), 0, 0];
    if (++count > MAX_MESSAGES_PER_SECOND || (characters += event.text.length) > MAX_CHARACTERS)
      stop('It sent more than 1,000 messages or 16 MB in one second.');
    else page.postMessage(event);
  });
  page.addEventListener('message', ({ data }) => {
    // A frame whose scheme differs from its parent's gets an opaque background.
    if (data.scheme) document.documentElement.style.colorScheme = data.scheme;
    else frame.contentWindow?.postMessage(JSON.parse(data.text), '*');
  });
  page.start();
  page.postMessage({ type: 'ready', text: '' });
  document.body.append(frame);
}

// Without a sandbox, this file would have the origin that holds the user's captures.
if (self.origin === 'null')
  addEventListener('message', function start({ source, data, ports }) {
    if (source !== parent) return;
    removeEventListener('message', start);
    run(data, ports[0]);
  });
