#lang racket/base
;; Stands in for 2htdp/universe, which opens a display as it loads. A world program ends at once
;; in its first state; its handlers are ordinary functions that cases can call.

(provide big-bang universe launch-many-worlds launch-many-worlds/proc
         animate run-simulation run-movie stop-with pad-handler
         key-event? key=? mouse-event? mouse=? pad-event? pad=? sexp? LOCALHOST
         make-package package? make-bundle bundle? make-mail mail?
         iworld? iworld=? iworld-name iworld1 iworld2 iworld3)

(define-syntax-rule (big-bang state clause ...) state)
(define-syntax-rule (universe state clause ...) state)
(define-syntax-rule (launch-many-worlds world ...) (values world ...))
(define-syntax-rule (pad-handler clause ...) (λ (state event) state))

(define (launch-many-worlds/proc . worlds) (apply values (map (λ (world) (world)) worlds)))
(define (animate draw) 0)
(define (run-simulation draw) 0)
(define (run-movie rate images) '())

(struct stop-with (state) #:transparent)
(define-struct package (state message) #:transparent)
(define-struct bundle (state mails dropped) #:transparent)
(define-struct mail (to content) #:transparent)
(struct iworld (name))

(define iworld=? eq?)
(define-values (iworld1 iworld2 iworld3)
  (values (iworld "iworld1") (iworld "iworld2") (iworld "iworld3")))
(define LOCALHOST "127.0.0.1")

(define ((one-of events) value)
  (and (member value events) #t))

(define named-keys
  '("start" "cancel" "clear" "shift" "rshift" "control" "rcontrol" "menu" "pause" "capital" "prior"
    "next" "end" "home" "left" "up" "right" "down" "escape" "select" "print" "execute" "snapshot"
    "insert" "help" "multiply" "add" "separator" "subtract" "decimal" "divide" "numlock" "scroll"
    "release" "wheel-up" "wheel-down" "wheel-left" "wheel-right" "numpad-enter"))

(define (key-event? value)
  (and (string? value)
       (or (regexp-match? #px"^(.|f\\d\\d?|numpad\\d)$" value) ((one-of named-keys) value))))

(define mouse-event? (one-of '("button-down" "button-up" "drag" "move" "enter" "leave")))
(define pad-event? (one-of '("left" "right" "up" "down" "w" "s" "a" "d" " " "shift" "rshift")))

(define ((comparison name event? kind) one other)
  (for ([event (list one other)] #:unless (event? event))
    (error name "expects a ~a, given ~e" kind event))
  (string=? one other))

(define key=? (comparison 'key=? key-event? "key event"))
(define mouse=? (comparison 'mouse=? mouse-event? "mouse event"))
(define pad=? (comparison 'pad=? pad-event? "pad event"))

(define (sexp? value)
  (if (list? value)
      (andmap sexp? value)
      (or (string? value) (symbol? value) (number? value) (boolean? value) (char? value)
          (bytes? value) (and (prefab-struct-key value) #t))))
