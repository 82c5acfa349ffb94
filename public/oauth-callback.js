// Hands the authorization server's answer to the tab that is waiting for it: see src/state/connections/sign-in.ts.
// By a channel, since a sign-in page may cut this tab off from its opener.
const PATIENCE_MS = 3000;

const status = document.querySelector('[role="status"]');
const channel = new BroadcastChannel('wirelens sign-in');
const callback = location.href;
// The code should not stay in the browser's history.
history.replaceState(null, '', location.pathname);

const giveUp = setTimeout(() => {
  status.textContent = new URL(callback).searchParams.has('state')
    ? 'No Wirelens tab is waiting for this answer. The sign-in was stopped, its tab was reloaded, or the authorization server changed the state parameter. Sign in again from Wirelens.'
    : 'This answer has no state parameter, so it was not used. The authorization server must send back the one that it was given.';
}, PATIENCE_MS);

channel.addEventListener('message', ({ data }) => {
  if (data.taken !== callback) return;
  clearTimeout(giveUp);
  status.textContent = 'Wirelens has the answer. You can close this tab.';
  window.close();
});
channel.postMessage({ callback });
