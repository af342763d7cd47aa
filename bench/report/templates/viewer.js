// Users' text only ever goes into textContent, so none of it is read as markup.
const make = (tag, text = "", className = "") =>
  Object.assign(document.createElement(tag), { textContent: text, className });

function offer(select, options) {
  const chosen = select.value;
  select.replaceChildren(...options.map(([value, label]) => new Option(label, value)));
  if (options.some(([value]) => String(value) === chosen)) select.value = chosen;
}

const anyOf = (values) => [["", "any"], ...[...new Set(values)].filter(Boolean).sort().map((v) => [v, v])];
const generalCause = (result) => result.cause?.replace(/summary \d+/, "a summary");

function side(name, result, lines) {
  const prompt = make("pre");
  for (const [marks, numbers] of result.parts) {
    const text = marks === "gap" ? `TRUNCATED: ${result.left_out} messages left out` : numbers.map((n) => lines[n]).join("");
    prompt.append(make("span", text, marks));
  }
  const facts = [result.outcome, result.cause, result.prompt_tokens && `${result.prompt_tokens} prompt tokens`];
  const box = make("div");
  box.append(make("h3", name), make("p", [...new Set(facts)].filter(Boolean).join(" · "), "outcome"));
  if (result.response !== null) box.append(make("p", `Answer: ${result.response}`, "answer"));
  box.append(prompt);
  return box;
}

for (const viewer of document.querySelectorAll(".viewer")) {
  const { cells, lines, probes } = JSON.parse(viewer.querySelector("script").textContent);
  const form = viewer.querySelector("form");
  const { left, right, conversation, outcome, cause, disagree, probe, count } = form.elements;

  function show() {
    const onLeft = probes.map((p) => p.cells[left.value]);
    offer(outcome, anyOf(onLeft.map((result) => result.outcome)));
    offer(cause, anyOf(onLeft.map(generalCause)));
    const passes = (filter, value) => !filter.value || filter.value === value;
    const matching = [...probes.entries()].filter(
      ([i, p]) =>
        passes(conversation, p.conversation) &&
        passes(outcome, onLeft[i].outcome) &&
        passes(cause, generalCause(onLeft[i])) &&
        (!disagree.checked || onLeft[i].outcome !== p.cells[right.value].outcome),
    );
    offer(probe, matching.map(([i, p]) => [i, `${p.conversation} #${p.probe}: ${p.question.slice(0, 120)}`]));
    count.value = matching.length;

    const asked = probes[probe.value];
    viewer.querySelector(".question").textContent = asked
      ? `${asked.question} (${asked.kind}) Expected: ${asked.answers.join(" or ") || "no answer"}`
      : "No probe matches.";
    const sides = asked ? [left, right].map(({ value }) => side(cells[value], asked.cells[value], lines)) : [];
    viewer.querySelector(".sides").replaceChildren(...sides);
    for (const prompt of viewer.querySelectorAll(".sides pre")) {
      prompt.scrollTop = (prompt.querySelector(".evidence")?.offsetTop ?? 0) - 160;
    }
  }

  for (const select of [left, right]) offer(select, [...cells.entries()]);
  right.value = Math.min(1, cells.length - 1);
  offer(conversation, anyOf(probes.map((p) => p.conversation)));
  form.addEventListener("change", show);
  show();
}
