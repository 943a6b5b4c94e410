// The frame around the views: heading, tabs, drawers, settings and messages.
import { effect, untracked, useComputed } from "@preact/signals";
import { type JSX, render } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Exercise, leaveExercise } from "./panels/exercise.js";
import { GraphEditor, isDrawing } from "./panels/graph-editor/index.js";
import { DRAWERS, type Drawer, hasHeader } from "./panels/index.js";
import { ComparisonRemark, Introduction } from "./panels/introduction.js";
import { Settings } from "./panels/settings.js";
import { PutAway } from "./panels/your-work.js";
import type { Lab } from "./state/lab.js";
import { LabContext, useLab } from "./ui/context.js";
import { Button } from "./ui/fields.js";
import { fileDrop } from "./ui/files.js";
import { classes } from "./ui/format.js";
import { HistoryButtons, undoOrRedo } from "./ui/history.js";
import { keepKeysInside, useFocusFallback } from "./ui/keyboard.js";
import { Projector, ProjectorButton, useProjector } from "./ui/projector.js";
import { Finding, GlossaryTip, Prose } from "./ui/prose.js";
import { SettingUp } from "./views/homework/builder.js";
import { Building } from "./views/homework/building.js";
import { dropped, receive } from "./views/homework/receiving.js";
import { VIEWS, viewOf } from "./views/index.js";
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
  const [drawer, setDrawer] = useState<Drawer>();
  const frame = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const view = lab.isOpen && !lab.hasOwnRun ? viewOf(lab.view) : undefined;
  const onScroll = useScrollMemory(frame);
  const projector = useProjector(frame);
  useRemote(projector.isOn, frame);
  useFocusFallback(frame, content);

  const onKeyDown = (event: KeyboardEvent): void => {
    keepKeysInside(event);
    undoOrRedo(lab, event);
    if (event.key !== "Escape" || event.defaultPrevented) return;
    if (!drawer) return projector.dispose();
    frame.current?.querySelector<HTMLElement>(".header [aria-expanded=true]")?.focus({ preventScroll: true });
    setDrawer(undefined);
  };
  const Main = lab.host.isPage ? "main" : "div";
  const title = lab.isOpen && !lab.shows("settings") ? `${lab.form.algorithm.name}. ` : "";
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
      <Header drawer={drawer} setDrawer={setDrawer} />
      <Main class="main">
        {lab.isOpen && lab.showsHistory && <PutAway />}
        <div class="drawer">
          {drawer && lab.shows(drawer.control) && <drawer.Component close={() => setDrawer(undefined)} />}
        </div>
        {view && lab.shows("views") && <SettingUp />}
        {view?.hasSettings && lab.shows("settings") && <Settings />}
        <Alert />
        {lab.isOpen && !["learn", "homework", "sheet"].includes(lab.view) && <Exercise />}
        <WayBack />
        {view?.hasSettings && <UnloadedDraft />}
        {view && <Introduction />}
        <p class="note">{view?.hasSettings && lab.note && <Finding text={lab.note} />}</p>
        <p class="conventions">{view?.hasConventions && <Prose text={title + lab.form.conventions} />}</p>
        {view && view.id !== "watch" && <ComparisonRemark />}
        <div ref={content} class="content" tabIndex={-1}>
          {view && (
            <Guard key={view.id}>
              {view.hasSettings && isDrawing(lab) ? <GraphEditor /> : <view.Component />}
            </Guard>
          )}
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

function Header({ drawer, setDrawer }: { drawer?: Drawer; setDrawer(drawer?: Drawer): void }): JSX.Element {
  const lab = useLab();
  const Tag = lab.host.isPage ? "header" : "div";
  const heading = lab.host.isPage && <h1>Hustings</h1>;
  if (!lab.isOpen) return <Tag class={heading ? "header" : "header unseen"}>{heading}</Tag>;

  const views = lab.shows("views");
  const settings = lab.shows("settings");
  const drawers = DRAWERS.filter(({ control }) => lab.shows(control));
  const canLeave = lab.question && lab.revealed.value && lab.chosen("settings");
  const otherTheme = lab.dark ? "light" : "dark";
  return (
    <Tag class={hasHeader(lab) || canLeave ? "header" : "header unseen"}>
      {heading}
      {views && (
        <div class="tabs" role="group" aria-label="Views">
          {VIEWS.map(({ id, title }) => (
            <Button key={id} aria-current={id === lab.view ? "page" : undefined} onClick={() => lab.show(id)}>
              {title}
            </Button>
          ))}
        </div>
      )}
      <div class="row end">
        {canLeave && <Button onClick={() => leaveExercise(lab)}>Leave the exercise</Button>}
        {lab.showsHistory && <HistoryButtons />}
        {drawers.map((each) => (
          <Button
            key={each.title}
            aria-label={each.shortTitle && each.title}
            data-short={each.shortTitle}
            aria-expanded={each === drawer}
            onClick={() => setDrawer(each === drawer ? undefined : each)}
          >
            <span>{each.title}</span>
          </Button>
        ))}
        {hasHeader(lab) && <ProjectorButton />}
        {settings && (
          <Button
            class="sign"
            aria-label={`Use the ${otherTheme} theme`}
            title={`Use the ${otherTheme} theme`}
            onClick={() => lab.edit("theme", otherTheme)}
          >
            ◐
          </Button>
        )}
      </div>
    </Tag>
  );
}

function Alert(): JSX.Element {
  const lab = useLab();
  const message = lab.message.value;
  // The engine names a key, and the reader has typed in a field.
  const field = lab.isOpen && lab.form.fields.find(({ key }) => key === message?.key);
  const text = field ? message?.text.replace(`${field.key}=`, `${field.title} = `) : message?.text;
  return (
    <div class="alert" role="alert" data-kind={message?.kind}>
      {message && <span>{text}</span>}
      {message?.choices?.map(({ title, choose }) => (
        <Button key={title} onClick={choose}>
          {title}
        </Button>
      ))}
      {message && !lab.isOpen && <Button onClick={() => lab.openExample()}>Open the example</Button>}
      {message?.kind === "note" && lab.isOpen && (
        <Button
          class="dismiss end"
          aria-label="Close this message"
          onClick={() => (lab.message.value = undefined)}
        />
      )}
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

function WayBack(): JSX.Element | null {
  const lab = useLab();
  // Write has its own way back from a failing run, and so has a question whose scenario is being set up.
  const isSettingUp = lab.finder === "homework" && lab.use(Building).place.value.editing !== undefined;
  return lab.finder && lab.finder !== lab.view && !isSettingUp ? (
    <Button class="link way-back" onClick={() => lab.goBack()}>
      Back to {viewOf(lab.finder).title}
    </Button>
  ) : null;
}
