// The frame around the views: heading, toolbar, drawer and notices.
import { effect, untracked, useComputed } from "@preact/signals";
import { type JSX, render } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { Drawer, Drawers } from "./panels/drawer.js";
import { Exercise } from "./panels/exercise.js";
import { GraphEditor, isDrawing } from "./panels/graph-editor/index.js";
import { Header } from "./panels/header.js";
import { DRAWERS } from "./panels/index.js";
import { Conventions, WayBack } from "./panels/introduction.js";
import { Notices } from "./panels/notices.js";
import { Toolbar } from "./panels/toolbar.js";
import type { Lab } from "./state/lab.js";
import { LabContext, useLab } from "./ui/context.js";
import { Button } from "./ui/fields.js";
import { fileDrop } from "./ui/files.js";
import { classes } from "./ui/format.js";
import { undoOrRedo } from "./ui/history.js";
import { keepKeysInside, useFocusFallback } from "./ui/keyboard.js";
import { Projector, useProjector } from "./ui/projector.js";
import { GlossaryTip } from "./ui/prose.js";
import { SettingUp } from "./views/homework/builder.js";
import { dropped, receive } from "./views/homework/receiving.js";
import { viewOf } from "./views/index.js";
import type { View } from "./views/view.js";
import { useRemote } from "./views/watch/remote.js";

/** Shows a playground in `root` until `signal` aborts. */
export function mount(lab: Lab, root: ShadowRoot, signal: AbortSignal): void {
  // Models follow the scenario at once, and not at the next drawing, so a host can set one and play it.
  const stop = effect(() => {
    if (!lab.isOpen) return;
    const { Model } = viewOf(lab.view);
    void [lab.visible.value, lab.revealed.value];
    untracked(() =>
      lab.attempt(() => {
        const model = Model && lab.use(Model);
        if (model !== lab.shown) lab.shown?.leave();
        (lab.shown = model)?.follow();
      }),
    );
  });
  render(
    <LabContext.Provider value={lab}>
      <App />
      <Placeholder />
    </LabContext.Provider>,
    root,
  );
  signal.addEventListener("abort", () => {
    stop();
    render(null, root);
  });
}

function App(): JSX.Element {
  const lab = useLab();
  const drawers = lab.use(Drawers);
  const frame = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const view = lab.isOpen && !lab.hasOwnRun ? viewOf(lab.view) : undefined;
  const onScroll = useScrollMemory(frame);
  const projector = useProjector(frame);
  useRemote(projector.isOn, frame);
  useFocusFallback(frame, content);
  useLayoutEffect(() => drawers.close(), [lab.view, lab.isOpen && isDrawing(lab)]);

  const onKeyDown = (event: KeyboardEvent): void => {
    keepKeysInside(event);
    undoOrRedo(lab, event);
    if (event.key !== "Escape" || event.defaultPrevented) return;
    if (drawers.open.peek()) drawers.dismiss();
    else projector.dispose();
  };
  const Main = lab.host.isPage ? "main" : "div";
  return (
    <div
      ref={frame}
      class={classes("lab", (lab.host.isPage || projector.isOn) && "fills", projector.isOn && "projector")}
      style={{ "--zoom": projector.zoom.value }}
      lang="en"
      data-theme={lab.dark ? "dark" : "light"}
      onScroll={onScroll}
      onKeyDown={onKeyDown}
      onKeyUp={keepKeysInside}
      onKeyPress={keepKeysInside}
      {...fileDrop(lab, (data) => receive(lab, dropped(data)))}
    >
      <Header />
      <Main class="main">
        {view?.hasSettings && lab.shows("settings") && <Toolbar />}
        {lab.isOpen && <Above view={view} />}
        <div class="workspace">
          <Notices />
          {lab.isOpen && <OpenDrawer />}
          <div ref={content} class="content" tabIndex={-1}>
            {view && (
              <Guard key={view.id}>
                {view.hasSettings && isDrawing(lab) ? <GraphEditor /> : <view.Component />}
              </Guard>
            )}
          </div>
        </div>
      </Main>
      <GlossaryTip />
    </div>
  );
}

/** Takes the playground's place in its host's page while it covers the screen. */
function Placeholder(): JSX.Element | null {
  const { isOn, height } = useLab().use(Projector);
  return isOn ? <div style={{ height: `${height}px` }} /> : null;
}

/** Reports an error that is thrown while a view is drawn, and tries again with the next scenario. */
function Guard({ children }: { children: JSX.Element }): JSX.Element | null {
  const lab = useLab();
  const [error, reset] = useErrorBoundary((thrown) => lab.fail(thrown));
  useLayoutEffect(() => void (error && reset()), [lab.keys]);
  return error ? null : children;
}

/** Returns to where each view was scrolled, and to the top when a run is opened from a list. */
function useScrollMemory(frame: { current: HTMLElement | null }): () => void {
  const { view, visits } = useLab();
  const tops = useRef(new Map<string, number>()).current;
  useLayoutEffect(() => {
    const top = tops.get(view);
    if (top !== undefined) frame.current?.scrollTo(0, top);
  }, [view]);
  useLayoutEffect(() => void (visits.value > 0 && frame.current?.scrollTo(0, 0)), [visits.value]);
  return () => tops.set(view, frame.current?.scrollTop ?? 0);
}

function OpenDrawer(): JSX.Element | null {
  const lab = useLab();
  const drawers = lab.use(Drawers);
  const title = drawers.open.value;
  if (!title) return null;
  const { control, Component } = DRAWERS[title];
  return lab.shows(control) ? (
    <Drawer key={title} title={title}>
      <Component close={() => drawers.close()} />
    </Drawer>
  ) : null;
}

/** What stands above the view, across both of its columns. */
function Above({ view }: { view: View | undefined }): JSX.Element {
  const lab = useLab();
  return (
    <div class="above">
      {view && lab.shows("views") && <SettingUp />}
      {!["learn", "homework", "sheet", "help"].includes(lab.view) && <Exercise />}
      {!view?.hasSettings && <WayBack />}
      {view?.hasSettings && <UnloadedDraft />}
      {view?.hasConventions && !lab.shows("settings") && <Conventions />}
    </div>
  );
}

/** Outside Write, nothing else would show that the run is not that of the latest text. */
function UnloadedDraft(): JSX.Element | null {
  const lab = useLab();
  const hasDraft = useComputed(() => "draft" in lab.place).value;
  return hasDraft && lab.view !== "write" && lab.shows("views") ? (
    <p class="caveat">
      The latest text of your program has not been loaded, so this is not its run.{" "}
      <Button class="link" onClick={() => lab.show("write")}>
        See why in Write
      </Button>
    </p>
  ) : null;
}
