#lang racket/base
;; The ports that the student's code reads and prints to.

(require "meter.rkt")

(provide discarding-port
         make-console
         current-console
         console-in
         console-out
         type-in!
         forget-output!
         take-bytes!
         take-output!
         bytes->text)

;; Only the first `room` bytes that are printed are kept. `untyped` is the input that has yet to
;; be read, or #f where to read is to end the case. `line` is the rest of the line being read.
(struct console (in out printed room untyped line typed-at) #:mutable)

(define current-console (make-parameter #f))

(define (output-port take!)
  (make-output-port 'stdout
                    always-evt
                    (λ (bytes start end non-blocking? breakable?)
                      (take! bytes start end) (- end start))
                    void))

(define (discarding-port)
  (output-port void))

;; With `limited?`, to print more than there is room for ends the case.
(define (make-console room limited?)
  (define (print! bytes start end)
    (define printed (console-printed this))
    (define left (- (console-room this) (file-position printed)))
    (write-bytes bytes printed start (min end (+ start left)))
    (when (and limited? (> (- end start) left))
      (halt! 'outcome "output")))
  (define this
    (console (make-input-port 'stdin (λ (buffer) (read! this buffer)) #f void)
             (if (zero? room) (discarding-port) (output-port print!))
             (open-output-bytes) room #f (open-input-bytes #"") '()))
  this)

(define (read! this buffer)
  (define untyped (or (console-untyped this) (halt! 'outcome "input")))
  (when (and (eof-object? (peek-byte (console-line this))) (not (eof-object? (peek-byte untyped))))
    (set-console-line! this (open-input-bytes (car (regexp-match #rx#"[^\n]*\n?" untyped))))
    (set-console-typed-at! this (cons (file-position (console-printed this))
                                      (console-typed-at this))))
  (read-bytes-avail!* buffer (console-line this)))

;; `input` is a string, bytes or #f. It replaces whatever is still unread.
(define (type-in! this input)
  (when (and (console-untyped this) (not (port-closed? (console-in this))))
    (set-console-untyped! this (open-input-bytes #""))
    ;; The port itself holds what was peeked at.
    (for ([_ (in-input-port-bytes (console-in this))]) (void)))
  (set-console-untyped!
   this
   (and input (if (bytes? input) (open-input-bytes input) (open-input-string input)))))

(define (forget-output! this)
  (set-console-typed-at! this '())
  (get-output-bytes (console-printed this) #t))

;; What is taken still counts towards the limit.
(define (take-bytes! this)
  (define printed (forget-output! this))
  (set-console-room! this (- (console-room this) (bytes-length printed)))
  printed)

;; The fields of a reply.
(define (take-output! this)
  (define typed-at (reverse (console-typed-at this)))
  (define fields (hasheq 'stdout (bytes->text (take-bytes! this))))
  (if (console-untyped this) (hash-set fields 'typed_at typed-at) fields))

(define (bytes->text printed)
  (bytes->string/utf-8 printed #\?))
