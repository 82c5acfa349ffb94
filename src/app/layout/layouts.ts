/** The two layouts, as trees of splits with the sizes that they have until the user moves a border. */
import type { Split, Tree } from './geometry';
import type { Layout, Tab } from './layout-state';

/** What a layout depends on. */
export interface Situation {
  width: number;
  height: number;
  /** Undefined on the empty screen, which has no tabs. */
  tab: Tab | undefined;
  /** The connection in use is to an agent. */
  isChat: boolean;
  hasSelectedRow: boolean;
  /** The height that the composer needs under a conversation. */
  composerHeight: number;
  /** The tabs fit into the timeline's toolbar, and so need no line of their own. */
  areTabsInToolbar: boolean;
}

export const BAR_HEIGHT = 32;

type Sized = [tree: Tree, size: number, key?: string, label?: string];

function split(axis: Split['axis'], first: Tree | Sized, second: Tree | Sized): Split {
  const [, size, key, label] = (Array.isArray(first) ? first : second) as Sized;
  const treeOf = (part: Tree | Sized): Tree => (Array.isArray(part) ? part[0] : part);
  return {
    axis,
    parts: [treeOf(first), treeOf(second)],
    sized: Array.isArray(first) ? 0 : 1,
    size,
    handle: key && label ? { key, label } : undefined,
  };
}

const beside = (left: Tree | Sized, right: Tree | Sized): Split => split('width', left, right);
const above = (upper: Tree | Sized, lower: Tree | Sized): Split => split('height', upper, lower);

/** A width that is `narrow` in a window of 1024 px, `wide` in one of 1440 px, and goes on growing a little. */
const widthIn = ({ width }: Situation, narrow: number, wide: number): number =>
  narrow + (wide - narrow) * Math.min(Math.max((width - 1024) / 416, 0), 1.5);

/** Each tab's share of the height. None grows with its content, so the rows below never move. */
const TAB_SHARES: Record<Exclude<Tab, 'Timeline'>, Record<Layout, number>> = {
  Result: { Build: 0, Watch: 0.5 },
  Conversation: { Build: 0, Watch: 0.6 },
  Lanes: { Build: 0.21, Watch: 0.3 },
  Sequence: { Build: 0.4, Watch: 0.55 },
  Statistics: { Build: 0.42, Watch: 0.42 },
  Findings: { Build: 0.32, Watch: 0.38 },
  Audit: { Build: 0.46, Watch: 0.66 },
  Review: { Build: 0.42, Watch: 0.42 },
  Compare: { Build: 0.4, Watch: 0.5 },
};

/** The open tab above the timeline. Result and Conversation are panes of their own, under the bar of tabs. */
function tabsAndTimeline(layout: Layout, { tab, height, areTabsInToolbar }: Situation): Tree {
  if (!tab) return 'timeline';
  if (tab === 'Timeline') return above(['overview', areTabsInToolbar ? 0 : BAR_HEIGHT], 'timeline');
  const pane = tab === 'Result' ? 'result' : tab === 'Conversation' ? 'conversation' : undefined;
  const upper = pane ? above(['overview', BAR_HEIGHT], pane) : 'overview';
  return above([upper, height * TAB_SHARES[tab][layout], tab, 'Height of the overview'], 'timeline');
}

export const chat = ({ composerHeight }: Situation): Tree =>
  above('conversation', ['composer', composerHeight]);

/** In a narrower window a conversation needs the room of Tasks, which go under the agent's few skills. */
const WIDE_CHAT_PX = 1280;

function build(situation: Situation): Tree {
  const { tab, height, isChat } = situation;
  const width = widthIn.bind(undefined, situation);
  const work = isChat
    ? beside(chat(situation), ['result', width(320, 350), 'result', 'Width of the result'])
    : beside(['composer', width(250, 312), 'composer', 'Width of the composer'], 'result');
  const detail: Sized = ['detail', width(320, 380), 'detail', 'Width of the detail'];
  const timelineShare = isChat ? 0.29 : 0.38;
  const lowerShare = !tab ? 0.8 : tab === 'Timeline' ? timelineShare : TAB_SHARES[tab].Build + 0.28;
  const lower: Sized = [
    beside(tabsAndTimeline('Build', situation), detail),
    height * lowerShare,
    `lower ${tab === 'Timeline' && isChat ? 'Conversation' : (tab ?? 'Welcome')}`,
    'Height of the lower panes',
  ];
  if (isChat && situation.width < WIDE_CHAT_PX) {
    const left = above(['catalog', height * 0.36, 'skills', 'Height of the catalog'], 'tasks');
    return beside([left, 264, 'left with tasks', 'Width of the left pane'], above(work, lower));
  }
  const upper = beside(work, ['tasks', width(236, 280), 'tasks', 'Width of the tasks']);
  return beside(['catalog', width(208, 264), 'left', 'Width of the left pane'], above(upper, lower));
}

function watch(situation: Situation): Tree {
  const { height, hasSelectedRow } = situation;
  const width = widthIn.bind(undefined, situation);
  const left = above(['catalog', height * 0.38, 'catalog', 'Height of the catalog'], 'composer');
  // The cards have most of Detail's room until a row is selected.
  const tasksHeight = height * (hasSelectedRow ? 0.52 : 0.82);
  const right = above(['tasks', tasksHeight, 'tasks', 'Height of the upper right pane'], 'detail');
  return beside(
    [left, width(240, 304), 'left', 'Width of the left pane'],
    beside(tabsAndTimeline('Watch', situation), [right, width(320, 372), 'right', 'Width of the right pane']),
  );
}

export const LAYOUTS: Record<Layout, (situation: Situation) => Tree> = { Build: build, Watch: watch };
