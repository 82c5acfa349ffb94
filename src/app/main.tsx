import '../ui/base.css';
import '../ui/patterns.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { restoreCapture, syncWorkspace } from '../state/captures';
import { engine } from '../state/engine/client';
import { followEngine } from '../state/engine/follow-engine';
import { followCompanion } from '../state/connections/join-companion';
import { queryClient } from '../state/engine/query-client';
import { followSignIns } from '../state/connections/sign-in';
import { followSelectedRow } from '../state/selection';
import { ignoreRepeatedInput } from '../ui/keyboard/repeated-input';
import { MaskContext } from '../ui/masked-copy';
import { App } from './app';
import { automation } from './automation';
import { followLostChunks } from './lost-chunks';

window.wirelens = automation;
followLostChunks();
ignoreRepeatedInput();
followEngine(engine, syncWorkspace);
restoreCapture();
followCompanion();
followSignIns();
followSelectedRow();

function openMockLink(): void {
  const file = new URLSearchParams(location.hash.slice(1)).get('mock');
  if (file) void import('../state/mocks/actions').then(({ followMockLink }) => followMockLink(file));
}
openMockLink();
addEventListener('hashchange', openMockLink);

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <MaskContext value={(text) => engine.maskedText(text)}>
        <App />
      </MaskContext>
    </QueryClientProvider>
  </StrictMode>,
);
