// Learn: short lessons around live figures.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useLab } from "../../ui/context.js";
import { classes } from "../../ui/format.js";
import type { View } from "../view.js";
import { Figure } from "./figure.js";
import type { Lesson } from "./lesson.js";
import { Learning, LESSONS } from "./model.js";
import { Contents, OpenLesson, PreviousAndNext } from "./navigation.js";
import { Question } from "./question.js";
import { Text } from "./text.js";

function Learn(): JSX.Element {
  const lab = useLab();
  const learning = lab.use(Learning);
  const { lesson, place } = learning;
  const ref = useRef<HTMLDivElement>(null);
  const turns = learning.turns.value;
  const shown = useRef({ lesson, turns });
  useLayoutEffect(() => {
    const before = shown.current;
    const view = ref.current;
    shown.current = { lesson, turns };
    if (before.lesson === lesson && before.turns === turns) return;
    view?.closest(".lab")?.scrollTo(0, 0);
    // A host page is moved only when its reader has asked for another lesson.
    const heading = before.turns === turns ? undefined : view?.querySelector("h2");
    heading?.scrollIntoView({ block: "nearest" });
    if (!view?.querySelector(".contents select:focus")) heading?.focus({ preventScroll: true });
  }, [lesson, turns]);

  const hasContents = lab.shows("views") || !lesson;
  return (
    <div ref={ref} class={classes("learn", hasContents && "with-contents")}>
      {hasContents && <Contents />}
      <article class="lesson">
        {place >= 0 && hasContents && (
          <p class="count">
            Lesson {place + 1} of {LESSONS.length}
          </p>
        )}
        <h2 tabIndex={-1}>{lesson?.title.length ? <Text tokens={lesson.title} /> : "Lesson"}</h2>
        {lesson ? (
          <Blocks key={lesson} lesson={lesson} />
        ) : (
          <p role="alert">There is no lesson “{lab.keys.lesson}”. Choose one from the list.</p>
        )}
        {lab.keys.controls !== "none" && <PreviousAndNext />}
        {lab.shows("settings") && <OpenLesson />}
      </article>
    </div>
  );
}

function Blocks({ lesson: { blocks } }: { lesson: Lesson }): JSX.Element {
  const learning = useLab().use(Learning);
  let figures = 0;
  return (
    <>
      {blocks.map((block) => {
        if (block.kind === "figure") return <Figure figure={learning.figure(block)} number={++figures} />;
        return block.kind === "question" ? <Question block={block} /> : <Text tokens={[block.token]} />;
      })}
    </>
  );
}

export const LEARN: View = {
  id: "learn",
  title: "Learn",
  Component: Learn,
  Model: Learning,
  hasSettings: false,
  hasConventions: false,
};
