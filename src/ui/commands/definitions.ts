export interface CommandDefinition {
  /** Its name in the palette, in the list of shortcuts and in its button's tooltip. */
  title: string;
  /**
   * Its shortcut, such as `g`, `Shift+J` or `Mod+K`. A shortcut without `Mod` or `Alt` is ignored while the user types,
   * and must neither send nor destroy anything.
   */
  keys?: string;
  /** It leaves its pane covered, where any other command first brings that into sight. */
  worksUnseen?: true;
  /** The command that shows the view which handles this one. It runs first if that view is not on screen. */
  view?: `overview.${'audit' | 'lanes' | 'review' | 'sequence' | 'statistics'}` | 'rule.show';
}

/** A command's id starts with its group. */
const GROUPS = {
  go: 'Go to',
  layout: 'Layout',
  maximise: 'Layout',
  theme: 'Layout',
  connect: 'Connect',
  compose: 'Compose',
  result: 'Result',
  conversation: 'Conversation',
  task: 'Task',
  held: 'Held',
  rule: 'Rules',
  row: 'Row',
  compare: 'Compare',
  audit: 'Audit',
  capture: 'Capture',
  project: 'Project',
  lanes: 'Lanes',
  overview: 'Overview',
  review: 'Review',
  sequence: 'Sequence',
  statistics: 'Statistics',
  timeline: 'Timeline',
  help: 'Help',
};

/**
 * Every command of the page, in the palette's order. The first must send nothing, since Enter in an empty palette runs
 * it. To add one, name it here, handle it in its view with `useCommandHandlers`, and give it a `CommandButton`.
 */
export const DEFINITIONS = {
  'go.address': { title: 'Go to the address', keys: 'e' },
  'go.catalog': { title: 'Go to the catalog', keys: 'l' },
  'go.composer': { title: 'Go to the composer', keys: 'm' },
  'go.conversation': { title: 'Go to the conversation', keys: 'i' },
  'go.result': { title: 'Go to the result', keys: 'u' },
  'go.overview': { title: 'Go to the overview', keys: 'o' },
  'go.timeline': { title: 'Go to the timeline', keys: 't' },
  'go.tasks': { title: 'Go to the tasks', keys: 'w' },
  'go.detail': { title: 'Go to the detail', keys: 'd' },
  'go.held': { title: 'Go to the held messages', keys: 'Shift+H' },
  'go.nextPane': { title: 'Next pane', keys: 'F6' },
  'go.previousPane': { title: 'Previous pane', keys: 'Shift+F6' },

  'layout.switch': { title: 'Switch between Build and Watch', keys: 'b' },
  'layout.build': { title: 'Use the Build layout' },
  'layout.watch': { title: 'Use the Watch layout' },
  'layout.maximise': { title: 'Maximise or restore this pane', keys: 'Shift+M' },
  'layout.restore': { title: 'Restore the panes', keys: 'Escape' },
  'layout.reset': { title: 'Reset the panes’ sizes' },

  'maximise.result': { title: 'Maximise the result' },
  'maximise.conversation': { title: 'Maximise the conversation' },
  'maximise.timeline': { title: 'Maximise the timeline' },
  'maximise.detail': { title: 'Maximise the detail' },
  'maximise.catalog': { title: 'Maximise the catalog' },
  'maximise.composer': { title: 'Maximise the composer' },
  'maximise.tasks': { title: 'Maximise the tasks' },
  'maximise.overview': { title: 'Maximise the overview' },

  'theme.dark': { title: 'Dark theme' },
  'theme.light': { title: 'Light theme' },
  'theme.system': { title: 'Use the system’s theme' },

  'connect.submit': { title: 'Connect to the address' },
  'connect.demo': { title: 'Try the demo' },
  'connect.demoQuote': { title: 'Watch a quote pass between the sample agents' },
  'connect.next': { title: 'Next connection', keys: 's' },
  'connect.options': { title: 'Headers and options…' },
  'connect.settings': { title: 'Settings of the connection…' },
  'connect.signIn': { title: 'Sign in…' },
  'connect.signOut': { title: 'Sign out' },
  'connect.restart': { title: 'Restart or reconnect', keys: 'Alt+Shift+R' },
  'connect.close': { title: 'Close the connection' },
  'connect.companion': { title: 'Companion…' },

  'compose.send': { title: 'Send', keys: 'Mod+Enter', worksUnseen: true },
  'compose.form': { title: 'Composer: Form' },
  'compose.json': { title: 'Composer: JSON' },
  'compose.schema': { title: 'Composer: Schema' },
  'compose.preview': { title: 'Composer: Wire preview' },
  'compose.saved': { title: 'Saved and recent inputs…' },
  'compose.find': { title: 'Find in the catalog', keys: 'Mod+P' },
  'compose.runAgain': { title: 'Run again after each restart' },
  'compose.pick': { title: 'Pick from the catalog…', keys: 'p' },

  'result.find': { title: 'Find in the result', keys: 'Shift+U' },
  'result.nextMatch': { title: 'Next in the result' },
  'result.previousMatch': { title: 'Previous in the result' },
  'result.follow': { title: 'Show the newest result' },
  'result.runApp': { title: 'Run app' },
  'result.stopApp': { title: 'Stop the app' },
  'result.showApp': { title: 'Switch between the app and the result' },
  'result.tokens': { title: 'Count tokens' },
  'result.saveTest': { title: 'Save as test…' },
  'result.preview': { title: 'Result: Preview' },
  'result.tree': { title: 'Result: Tree' },
  'result.table': { title: 'Result: Table' },
  'result.text': { title: 'Result: Text' },
  'result.changes': { title: 'Result: Changes' },
  'result.copyValue': { title: 'Copy the selected value' },
  'result.copyPath': { title: 'Copy the selected value’s path' },
  'result.copyText': { title: 'Copy the result’s text' },
  'result.copyWithSecrets': { title: 'Copy from the result, with secrets' },
  'result.openAll': { title: 'Expand the whole tree' },
  'result.closeAll': { title: 'Collapse the whole tree' },
  'result.asText': { title: 'Show this value as text' },
  'result.asTable': { title: 'Show this array as a table' },
  'result.inTree': { title: 'Show this cell in the tree' },
  'result.sort': { title: 'Sort by this column' },

  'conversation.new': { title: 'New conversation', keys: 'Shift+I' },
  'conversation.list': { title: 'Earlier conversations…', keys: 'h' },
  'conversation.filter': { title: 'Show only this context’s rows' },
  'conversation.follow': { title: 'Go to the latest message' },

  'task.approve': { title: 'Approve the current task', keys: 'Alt+Y' },
  'task.decline': { title: 'Decline the current task', keys: 'Alt+N' },
  'task.reply': { title: 'Reply to the current task…' },
  'task.steer': { title: 'Steer the current task…', keys: 'Alt+S' },
  'task.cancel': { title: 'Cancel the current task', keys: 'Alt+C' },
  'task.again': { title: 'Repeat this call', keys: 'Alt+A' },
  'task.edit': { title: 'Edit this call' },

  'held.forward': { title: 'Forward the held message', keys: 'Alt+G' },
  'held.edit': { title: 'Edit the held message…', keys: 'Alt+M' },
  'held.reply': { title: 'Reply to the held message…', keys: 'Alt+W' },
  'held.drop': { title: 'Drop the held message', keys: 'Alt+X' },
  'held.resumeAll': { title: 'Resume all held messages' },

  'rule.fromRow': { title: 'Hold messages like the selected row', keys: 'Alt+H', worksUnseen: true },
  'rule.add': { title: 'Add a rule: hold, delay or fail messages…', view: 'rule.show' },
  'rule.gate': { title: 'Ask me before destructive tools', view: 'rule.show' },
  'rule.removeAll': { title: 'Remove all rules' },
  'rule.show': { title: 'Show the rules' },

  'row.nextTab': { title: 'Next tab of the detail', keys: 'v' },
  'row.previousTab': { title: 'Previous tab of the detail', keys: 'Shift+V' },
  'row.json': { title: 'Detail: JSON' },
  'row.rendered': { title: 'Detail: Rendered' },
  'row.raw': { title: 'Detail: Raw' },
  'row.hex': { title: 'Show or hide the bytes as hex' },
  'row.headers': { title: 'Detail: Headers' },
  'row.timing': { title: 'Detail: Timing' },
  'row.copy': { title: 'Copy the payload', keys: 'Alt+P', worksUnseen: true },
  'row.copyWithSecrets': { title: 'Copy the payload, with secrets', worksUnseen: true },
  'row.curl': { title: 'Copy as curl', worksUnseen: true },
  'row.fetch': { title: 'Copy as fetch', worksUnseen: true },
  'row.curlWithCredentials': { title: 'Copy as curl, with credentials', worksUnseen: true },
  'row.fetchWithCredentials': { title: 'Copy as fetch, with credentials', worksUnseen: true },
  'row.save': { title: 'Save the payload', worksUnseen: true },
  'row.resend': { title: 'Resend', keys: 'Alt+R' },
  'row.edit': { title: 'Edit and resend' },
  'row.editBytes': { title: 'Edit as raw bytes' },
  'row.find': { title: 'Find in this row' },

  'compare.row': { title: 'Compare the selected row', keys: 'c' },
  'compare.catalogs': { title: 'Compare catalogs', keys: 'Shift+C' },
  'compare.stop': { title: 'Stop comparing', keys: 'q' },
  'compare.next': { title: 'Next difference', keys: 'n' },
  'compare.previous': { title: 'Previous difference', keys: 'Shift+N' },
  'compare.pin': { title: 'Pin B' },
  'compare.swap': { title: 'Swap A and B' },
  'compare.keyOrder': { title: 'Ignore or heed key order' },

  'audit.prepare': { title: 'Run the audit…', keys: 'a', view: 'overview.audit' },
  'audit.export': { title: 'Export the report as Markdown', view: 'overview.audit' },
  // It has no `view`, so that the user has seen the list of probes before any is sent.
  'audit.start': { title: 'Send the probes that are listed' },
  'audit.stop': { title: 'Stop the audit' },

  'capture.export': { title: 'Export…', keys: 'Shift+E' },
  'capture.exportHar': { title: 'Export as HAR…' },
  'capture.exportOtlp': { title: 'Export as OTLP…' },
  'capture.open': { title: 'Open a file…', keys: 'Mod+O' },
  'capture.mock': { title: 'Mock this capture' },
  'capture.mockFile': { title: 'Mock a file…' },
  'capture.list': { title: 'List the captures…', keys: 'Shift+L' },
  'capture.rename': { title: 'Rename the capture…' },
  'capture.delete': { title: 'Delete the capture…' },
  'capture.new': { title: 'New capture' },

  'project.open': { title: 'Servers, environments and saved calls…' },

  'lanes.zoomIn': { title: 'Zoom in', keys: '+', view: 'overview.lanes' },
  'lanes.zoomOut': { title: 'Zoom out', keys: '-', view: 'overview.lanes' },
  'lanes.panLeft': { title: 'Pan to earlier', keys: '[', view: 'overview.lanes' },
  'lanes.panRight': { title: 'Pan to later', keys: ']', view: 'overview.lanes' },
  'lanes.follow': { title: 'Fit the lanes and follow the live edge', keys: '0', view: 'overview.lanes' },
  'lanes.zoomToSelection': { title: 'Zoom to the selected operation', keys: 'z', view: 'overview.lanes' },
  'lanes.filterToView': { title: 'Filter to the time in view', view: 'overview.lanes' },
  'lanes.clearRange': { title: 'Clear the time range' },

  'overview.timeline': { title: 'Show the timeline alone', keys: '`' },
  'overview.lanes': { title: 'Show Lanes', keys: '1' },
  'overview.sequence': { title: 'Show Sequence', keys: '2' },
  'overview.statistics': { title: 'Show Statistics', keys: '3' },
  'overview.findings': { title: 'Show Findings', keys: '4' },
  'overview.audit': { title: 'Show Audit', keys: '5' },
  'overview.review': { title: 'Show Review', keys: '6' },

  'review.catalog': { title: 'Review the catalog', view: 'overview.review' },
  'review.results': { title: 'Review the results', view: 'overview.review' },

  'sequence.copy': { title: 'Copy the sequence as Mermaid', view: 'overview.sequence' },
  'sequence.drawSelection': { title: 'Draw the selected operation', view: 'overview.sequence' },
  'sequence.drawFiltered': { title: 'Draw the rows of the filter', view: 'overview.sequence' },

  'statistics.byMethod': { title: 'Statistics by method', view: 'overview.statistics' },
  'statistics.byTool': { title: 'Statistics by tool', view: 'overview.statistics' },
  'statistics.byConnection': { title: 'Statistics by connection', view: 'overview.statistics' },
  'statistics.definitions': { title: 'Show or hide what the statistics mean', view: 'overview.statistics' },

  'timeline.filter': { title: 'Filter the rows', keys: '/' },
  'timeline.clearFilter': { title: 'Clear the filter' },
  'timeline.group': { title: 'Group the rows by operation', keys: 'g' },
  'timeline.fold': { title: 'Fold runs of heartbeats, polls and chunks', keys: 'f' },
  'timeline.everyRow': { title: 'Show every row', keys: 'Shift+A' },
  'timeline.follow': { title: 'Follow the newest row', keys: 'Shift+F' },
  'timeline.stopSearch': { title: 'Stop searching', keys: 'Shift+X' },
  'timeline.next': { title: 'Next row', keys: 'j', worksUnseen: true },
  'timeline.previous': { title: 'Previous row', keys: 'k', worksUnseen: true },
  'timeline.last': { title: 'Last row', keys: 'Shift+J', worksUnseen: true },
  'timeline.first': { title: 'First row', keys: 'Shift+K', worksUnseen: true },
  'timeline.jumpToPartner': { title: 'Jump between request and response', keys: 'r', worksUnseen: true },
  'timeline.toggleOpen': { title: 'Open or close this fold or group', keys: 'x' },

  'help.keys': { title: 'Show the keys', keys: '?' },
  'help.palette': { title: 'Show the commands', keys: 'Mod+K' },
} satisfies Record<`${keyof typeof GROUPS}.${string}`, CommandDefinition>;

export type CommandId = keyof typeof DEFINITIONS;

export const groupOf = (id: CommandId): string => GROUPS[id.split('.')[0] as keyof typeof GROUPS];
