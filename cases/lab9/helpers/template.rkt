#lang racket/base
;; A template is a piece of the student's data with gaps: holes for subtrees, slots for numbers,
;; and perhaps labels for whatever else differs from node to node.
;; A path is a list of positions among parts, from the outside in.

(require racket/list
         fairmark)

(provide carve fill take-apart built-like? same-data? weight hole-pairs names-along
         template-weight template-slots template-labelled?)

(struct hole (index))
(struct slot (index))
(struct fixed (value))
(struct label fixed ())
(struct compound (shape parts))

;; `weight` counts its pieces.
(struct template (root holes slots weight labelled?))

;; No sensible node has more pieces than this.
(define heaviest 24)

;; `example` with a hole at each path and a slot for each other number, or #f if that is too much.
;; With `labelled?`, each part that has neither stands for anything that holds no number.
(define (carve example paths [labelled? #f])
  (define-values (slots pieces) (values 0 0))
  (let/ec give-up
    (define root
      (let cut ([value example] [here '()])
        (set! pieces (add1 pieces))
        (cond [(> pieces heaviest) (give-up #f)]
              [(index-of paths (reverse here)) => hole]
              [(real? value) (set! slots (add1 slots)) (slot (sub1 slots))]
              [else
               (define parts
                 (for/list ([part (parts-of value)] [position (in-naturals)])
                   (cut part (cons position here))))
               (cond [(andmap fixed? parts) (fixed value)]
                     [labelled? (compound (shape-of value) (with-labels value parts))]
                     [else (compound (shape-of value) parts)])])))
    (template root (length paths) slots pieces labelled?)))

;; The end of a list is no label.
(define (with-labels value parts)
  (for/list ([part parts] [position (in-naturals)])
    (if (and (fixed? part) (not (and (pair? value) (= position 1) (null? (cdr value)))))
        (label (fixed-value part))
        part)))

(define (numberless? value)
  (and (weight value)
       (let search ([part value]) (and (not (real? part)) (andmap search (parts-of part))))))

;; Fixed pieces are the student's own objects, so even `eq?` knows them.
(define (fill this subtrees numbers)
  (let build ([piece (template-root this)])
    (cond [(hole? piece) (list-ref subtrees (hole-index piece))]
          [(slot? piece) (list-ref numbers (slot-index piece))]
          [(fixed? piece) (fixed-value piece)]
          [else (apply call-student (shape-build (compound-shape piece))
                       (map build (compound-parts piece)))])))

;; A vector of what is in the holes and then the slots, or #f if the value does not fit.
(define (take-apart this value)
  (define found (make-vector (+ (template-holes this) (template-slots this))))
  (define (fits? piece value)
    (cond [(hole? piece) (vector-set! found (hole-index piece) value)]
          [(slot? piece)
           (and (real? value) (vector-set! found (+ (template-holes this) (slot-index piece)) value))]
          [(label? piece) (or (eq? (fixed-value piece) value) (numberless? value))]
          [(fixed? piece) (same-data? (fixed-value piece) value)]
          [else (and (same-shape? (compound-shape piece) (shape-of value))
                     (andmap fits? (compound-parts piece) (parts-of value)))]))
  (and (fits? (template-root this) value) found))

;; Whether the value has a place for each hole, whatever else it holds.
(define (built-like? this value)
  (define (has-hole? piece)
    (or (hole? piece) (and (compound? piece) (ormap has-hole? (compound-parts piece)))))
  (let fits? ([piece (template-root this)] [value value])
    (or (hole? piece)
        (not (has-hole? piece))
        (and (same-shape? (compound-shape piece) (shape-of value))
             (andmap fits? (compound-parts piece) (parts-of value))))))

(define (same-shape? one other)
  (and one other (equal? (shape-id one) (shape-id other))))

;; As `equal?`, which cannot see into opaque structs.
(define (same-data? one other)
  (cond [(eq? one other) #t]
        [(shape-of one)
         => (λ (shape)
              (and (same-shape? shape (shape-of other))
                   (andmap same-data? (parts-of one) (parts-of other))))]
        [else (equal? one other)]))

;; The number of pieces in an example, or #f for one that is too large to learn from.
(define (weight example)
  (let count ([pending (list example)] [pieces 0])
    (cond [(null? pending) pieces]
          [(> pieces 2000) #f]
          [else (count (append (parts-of (car pending)) (cdr pending)) (add1 pieces))])))

;; Each two paths, in their order, that leave a light enough template around them.
(define (hole-pairs example)
  (define least (- (weight example) heaviest))
  (define weighed (for/list ([entry (paths-into example)]) (cons (car entry) (weight (cdr entry)))))
  (for*/list ([pair (in-combinations weighed 2)]
              #:when (>= (+ (cdr (first pair)) (cdr (second pair))) least)
              #:unless (list-prefix? (car (first pair)) (car (second pair))))
    (sort (map car pair) comes-before?)))

(define (comes-before? one other)
  (for/first ([mine one] [theirs other] #:unless (= mine theirs))
    (< mine theirs)))

;; Where a subtree might be, and what is there.
;; A struct or vector that is built like the whole is not looked into.
(define (paths-into example)
  (define (is-whole-again? value)
    (and (not (pair? value)) (same-shape? (shape-of example) (shape-of value))))
  (let search ([level (list (cons '() example))] [depth 0] [found '()])
    (define next
      (for*/list ([entry level]
                  #:unless (and (positive? depth) (is-whole-again? (cdr entry)))
                  [(part position) (in-indexed (parts-of (cdr entry)))])
        (cons (append (car entry) (list position)) part)))
    (if (or (null? next) (= depth 7) (> (+ (length found) (length next)) 60))
        found
        (search next (add1 depth) (append found next)))))

;; The names of the fields on a path, with 'rest for a step down a list.
(define (names-along example path)
  (if (null? path)
      '()
      (cons (if (and (pair? example) (= (car path) 1))
                'rest
                (list-ref (shape-fields (shape-of example)) (car path)))
            (names-along (list-ref (parts-of example) (car path)) (cdr path)))))
