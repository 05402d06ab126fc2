// One process runs them all, in this order: the first test meets an empty folder.
import "./playing";
import "./keeping_state";
import "./slow_replies";
import "./telling";
import "./phones";
import "./puzzles";
import "./review";
