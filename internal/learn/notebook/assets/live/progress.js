// Shows each exercise's status, in the words of "downhill learn list".
import { request } from "./request.js";

let latest = 0;

// refreshProgress sends "status" to each element that shows one. It never fails: the editors report a server that does not answer.
export async function refreshProgress() {
  const turn = ++latest;
  const statuses = await request("GET", "api/progress").then((response) => response.json()).catch(() => null);
  if (!statuses || turn !== latest) return;
  for (const element of document.querySelectorAll("[data-status]")) {
    const status = (element.dataset.status = statuses[element.dataset.chapter ?? element.dataset.number]);
    const mark = element.querySelector(".mark");
    if (mark) mark.title = mark.ariaLabel = status;
    element.dispatchEvent(new Event("status"));
  }
}

addEventListener("focus", refreshProgress);
