import { showResult, useView } from '../state/view';

/** Operations that are sent closer together than this are one burst. */
const BURST_MS = 50;

let [started, sending] = [0, 0];
let burst: ReturnType<typeof setTimeout> | undefined;
/** The operation that was sent last, which need not be the last to get its id. */
let last = { number: 0, id: '', isShown: true };

/** Has Result follow an operation that a script sends. Of a burst, which may be thousands, it shows the first and the last. */
export async function showSent(sent: Promise<string>): Promise<string> {
  const number = ++started;
  const isFirst = sending++ === 0 && burst === undefined;
  const id = await sent.finally(() => sending--);
  if (number > last.number) last = { number, id, isShown: isFirst };
  if (isFirst) showResult(id);
  const { resultRequests, selectedOperation } = useView.getState();
  clearTimeout(burst);
  burst = setTimeout(function end() {
    if (sending > 0) return void (burst = setTimeout(end, BURST_MS));
    burst = undefined;
    const view = useView.getState();
    const isUntouched =
      view.resultRequests === resultRequests && view.selectedOperation === selectedOperation;
    if (!last.isShown && isUntouched) showResult(last.id);
  }, BURST_MS);
  return id;
}
