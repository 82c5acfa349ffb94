import { actionsIn, useOffers, type Action, type OfferedAction } from '../../state/actions';

type Listed = Pick<Action, 'title' | 'keys'>;

const WAIT_LIMIT_MS = 5000;

/** What the overview's tabs offer only while they are shown. A test holds the two to each other. */
const BY_TAB: Record<string, Listed[]> = {
  Lanes: [
    { title: 'Zoom in', keys: '+' },
    { title: 'Zoom out', keys: '-' },
    { title: 'Pan to earlier', keys: '[' },
    { title: 'Pan to later', keys: ']' },
    { title: 'Fit the lanes and follow the live edge', keys: '0' },
    { title: 'Zoom to the selected operation', keys: 'z' },
    { title: 'Filter to the time in view' },
    { title: 'Clear the time range' },
  ],
  Sequence: [
    { title: 'Copy the sequence as Mermaid' },
    { title: 'Draw the selected operation' },
    { title: 'Draw the rows of the filter' },
  ],
  Statistics: [
    { title: 'Statistics by method' },
    { title: 'Statistics by tool' },
    { title: 'Statistics by connection' },
    { title: 'Show or hide what the statistics mean' },
  ],
  Compare: [
    { title: 'Next difference', keys: 'n' },
    { title: 'Previous difference', keys: 'Shift+N' },
    { title: 'Swap A and B' },
    { title: 'Ignore or heed key order' },
  ],
};

/** The actions of the others move within a view, which means nothing until it is seen. */
const OPENED_ON_DEMAND = new Set(['Sequence', 'Statistics']);

function whenOffered(title: string): Promise<Action> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      stop();
      reject(new Error(`“${title}” has nothing to act on.`));
    }, WAIT_LIMIT_MS);
    const stop = useOffers.subscribe((offers) => {
      const action = actionsIn(offers).find((offered) => offered.title === title && !offered.isDisabled);
      if (!action) return;
      stop();
      clearTimeout(timer);
      resolve(action);
    });
  });
}

/** Adds the actions of tabs that are not shown, so that they can be found. Each shows its tab first. */
export function withTabActions(offered: OfferedAction[]): OfferedAction[] {
  const titled = (title: string): Action | undefined => offered.find((action) => action.title === title);
  const hidden = Object.entries(BY_TAB).flatMap(([group, listed]) => {
    const show = OPENED_ON_DEMAND.has(group) ? titled(`Show ${group}`) : undefined;
    return listed
      .filter(({ title }) => !titled(title))
      .map((action) => ({
        ...action,
        group,
        isDisabled: !show || !!show.isDisabled,
        async run() {
          const coming = whenOffered(action.title);
          show!.run();
          return (await coming).run();
        },
      }));
  });
  return [...offered, ...hidden];
}
