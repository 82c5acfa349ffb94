import { Fragment, type ReactElement } from 'react';
import { CaptureNotices } from '../features/captures/capture-notices';
import { CapturesPopover } from '../features/captures/captures-popover';
import { ExportPopover } from '../features/captures/export-popover';
import { FileOpener } from '../features/captures/file-opener';
import { MockSlot } from '../features/captures/mock-slot';
import { AddressBar } from '../features/connect/address-bar';
import { ConnectionChips } from '../features/connect/connection-chips';
import { DiagnosisBanner } from '../features/connect/diagnosis-banner';
import { ResumeBanner } from '../features/connect/resume-banner';
import { TapBanner } from '../features/connect/tap-banner';
import { InterceptSlot } from '../features/intercept/intercept-slot';
import { Palette } from '../features/palette/palette';
import { ProjectPopover } from '../features/project/project-popover';
import { SignInSlot } from '../features/sign-in/sign-in-slot';
import { StatusBar } from '../features/status/status-bar';
import { WaitingAnnouncer } from '../features/tasks/waiting-announcer';
import { useWorkspace } from '../state/captures';
import styles from './app.module.css';
import { Guarded } from './boundaries';
import { GlobalCommands } from './global-commands';
import { HiddenApproval, HiddenTasks } from './layout/hidden-tasks';
import { LayoutSwitch } from './layout/layout-switch';
import { Panes } from './layout/panes';
import { ReloadOffer } from './lost-chunks';
import { useFocusRescue } from './use-focus-rescue';

/** The page's frame. It runs no query itself, so that a query that fails breaks only the part that made it. */
export function App(): ReactElement {
  const generation = useWorkspace(({ generation }) => generation);
  useFocusRescue();
  return (
    <div className={styles.app}>
      <header data-pane="address" className={styles.header}>
        <div className={styles.connecting}>
          <h1>
            <img src="./icon.svg" alt="" width={18} height={18} />
            Wirelens
          </h1>
          <Guarded name="The address bar">
            <AddressBar />
          </Guarded>
          <Guarded name="The list of connections">
            <ConnectionChips />
          </Guarded>
        </div>
        <div className={styles.tools}>
          <Guarded name="The count of waiting tasks">
            <HiddenTasks />
            <HiddenApproval />
          </Guarded>
          {/* Their popovers close when another capture opens. */}
          <Fragment key={generation}>
            <Guarded name="Export">
              <ExportPopover />
            </Guarded>
            <CapturesPopover />
          </Fragment>
          <ProjectPopover />
          <LayoutSwitch />
        </div>
      </header>
      {/* Above the banners, which would move its buttons as they come and go. */}
      <Guarded name="The list of held messages">
        <InterceptSlot />
      </Guarded>
      <ReloadOffer />
      <Guarded name="The diagnosis">
        <DiagnosisBanner />
      </Guarded>
      <Guarded name="The sign-in panel">
        <SignInSlot />
      </Guarded>
      <Guarded name="A notice">
        <CaptureNotices />
        <TapBanner />
        <MockSlot />
      </Guarded>
      <Guarded name="The reconnect banner">
        <ResumeBanner key={generation} />
      </Guarded>
      <Panes key={generation} />
      <Guarded name="The status bar">
        <StatusBar />
      </Guarded>
      <Guarded name="The announcer of waiting tasks">
        <WaitingAnnouncer />
      </Guarded>
      <Guarded name="The list of commands">
        <GlobalCommands />
      </Guarded>
      <Guarded name="The palette">
        <Palette />
      </Guarded>
      <FileOpener />
    </div>
  );
}
