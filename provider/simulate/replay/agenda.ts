/** The clock of a replay, and what is due on it. */
import { SortedList } from "../../core/sorted-list";

export interface Appointment {
  time: number;
  /** Orders those of one moment. */
  rank: string;
  act(): void;
}

function compareAppointments(a: Appointment, b: Appointment): number {
  return a.time - b.time || Number(a.rank > b.rank) - Number(a.rank < b.rank);
}

export class Agenda {
  private readonly due = new SortedList(compareAppointments);

  constructor(public now: number) {}

  add(time: number, rank: string, act: () => void): Appointment {
    const appointment = { time, rank, act };
    this.due.add(appointment);
    return appointment;
  }

  /** For one that has not come yet. */
  cancel(appointment: Appointment): void {
    this.due.remove(appointment);
  }

  /** Does all that is due up to and at that time. */
  runUntil(time: number): void {
    for (let next = this.due.first; next && next.time <= time; next = this.due.first) {
      this.due.remove(next);
      this.now = next.time;
      next.act();
    }
    this.now = time;
  }
}
